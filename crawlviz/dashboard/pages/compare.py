"""The Compare page: every method on the current graph, and what other sizes would do."""

import streamlit as st

from crawlviz.crawl.run import Run
from crawlviz.dashboard.pages.compare_methods import show_methods
from crawlviz.dashboard.pages.compare_shape import show_shape
from crawlviz.dashboard.pages.compare_smallest import show_smallest
from crawlviz.dashboard.pages.compare_sweeps import show_hashes, show_memory
from crawlviz.dashboard.widgets import progress_in, show_error
from crawlviz.dashboard.workspace import current_workspace
from crawlviz.methods import DRIVERS
from crawlviz.units import plural


def compare_page() -> st.Page:
    return st.Page(show_compare, title="Compare", url_path="compare")


def show_compare() -> None:
    workspace = current_workspace()
    with progress_in(st.container(key="progress").empty()) as progress:
        run = workspace.run(progress)
    with st.container(gap=None):
        _show_subject(run)
        if workspace.error:
            show_error(workspace.error, "compare")
    if not run.graph.pages:
        st.info("This graph has no pages. Add some on the Play page, or choose a sample there.")
        return
    views = {
        "Methods": show_methods,
        "Memory and loss": _show_memory_and_smallest,
        "Number of hashes": show_hashes,
        "Shape of the graph": show_shape,
    }
    tabs = st.tabs(list(views), key="compare-view", on_change="rerun")
    for tab, show in zip(tabs, views.values(), strict=True):
        if tab.open:  # Sweeps take time, so only the one in view runs.
            with tab:
                show(run)


def _show_subject(run: Run) -> None:
    graph, settings, sizes = run.graph, run.settings, run.sizes
    size = f"{plural(len(graph.pages), 'page')}, {plural(graph.link_count, 'link')}"
    unreachable = f", {len(run.unreachable):,} unreachable" if run.unreachable else ""
    st.text(f"{graph.title or 'Untitled graph'}: {size}{unreachable}")
    facts = [
        f"Driver: {DRIVERS[settings.method].title}",
        f"order {settings.order}, checked at {settings.check_at}",
        f"Bloom {plural(sizes.bloom_bits, 'bit')}, k = {sizes.bloom_hashes}",
        f"bitmap {plural(sizes.bitmap_bits, 'bit')}",
        f"MD5 {plural(sizes.md5_bits, 'bit')}",
        f"hash seed {sizes.hash_seed}",
    ]
    if settings.fetch_limit:
        facts.append(f"stops at fetch {settings.fetch_limit:,}")
    if settings.normalize:
        facts.append("spellings merged")
    st.caption(" · ".join(facts) + ". Change these on the Play page.")


def _show_memory_and_smallest(run: Run) -> None:
    chart, answer = st.columns([3, 2], gap="large")
    with chart:
        show_memory(run)
    with answer, st.container(border=True):
        show_smallest(run)
