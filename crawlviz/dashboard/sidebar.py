"""The sidebar: which graph, how to crawl it, and how big the methods are."""

from itertools import islice
from typing import Any

import streamlit as st

from crawlviz.crawl.orders import ORDERS
from crawlviz.crawl.run import Run
from crawlviz.crawl.settings import CHECK_POINTS, MAX_FETCHES
from crawlviz.dashboard.graph_source import choose_graph, new_graph
from crawlviz.dashboard.link_editor import edit_links
from crawlviz.dashboard.project import MAX_BITS, Project
from crawlviz.dashboard.saving import save
from crawlviz.dashboard.widgets import bound, show_error
from crawlviz.dashboard.workspace import Workspace
from crawlviz.errors import InputError
from crawlviz.graph.labels import short_labels
from crawlviz.methods import DRIVERS
from crawlviz.methods.formulas import MAX_HASHES, error_rate_at
from crawlviz.methods.hashing import MAX_SEED
from crawlviz.methods.stores.fingerprints import MD5_BITS
from crawlviz.units import plural

_ORDER_TITLES = {"bfs": "Queue", "dfs": "Stack", "sorted": "A to Z"}
_CHECK_TITLES = {"queue": "Queued", "fetch": "Fetched"}
_START_PAGES_OFFERED = 2_000


def show_sidebar(workspace: Workspace, run: Run) -> None:
    project = workspace.project
    with st.sidebar:
        with st.container():
            if workspace.error:
                show_error(workspace.error, "sidebar")
        choose_graph(workspace, run)
        new, edit, keep = st.columns([3, 4, 3])
        if new.button("New", width="stretch"):
            new_graph(workspace)
        if edit.button("Edit links", width="stretch"):
            edit_links(workspace)
        if keep.button("Save", width="stretch"):
            save(project, run)
        _choose_crawl(project)
        _choose_sizes(project, run)
        with st.expander("More settings"):
            _choose_rare_settings(project, run)


def _choose_crawl(project: Project) -> None:
    graph = project.graph
    offered = list(dict.fromkeys([*graph.start, *islice(graph.pages, _START_PAGES_OFFERED)]))
    labels = dict(zip(offered, short_labels(offered), strict=True))
    st.multiselect(
        "Start pages",
        offered,
        format_func=lambda page: labels.get(page, page),
        accept_new_options=len(graph.pages) > _START_PAGES_OFFERED,
        select_all=False,
        **bound("start", list(graph.start), Project.with_start),
    )
    st.segmented_control(
        "Order",
        list(ORDERS),
        format_func=_ORDER_TITLES.__getitem__,
        required=True,
        width="stretch",
        help="A queue takes the oldest URL first (breadth-first), a stack the newest (depth-first).",
        **_setting(project, "order"),
    )
    st.segmented_control(
        "Check a URL when it is",
        CHECK_POINTS,
        format_func=_CHECK_TITLES.__getitem__,
        required=True,
        width="stretch",
        help="Checking only at the fetch lets repeats pile up in the queue.",
        **_setting(project, "check_at"),
    )
    st.selectbox(
        "Driver",
        list(DRIVERS),
        format_func=lambda name: DRIVERS[name].title,
        help="The method that decides what is skipped. The others watch the same checks.",
        **_setting(project, "method"),
    )


def _choose_sizes(project: Project, run: Run) -> None:
    urls, sizes = run.reachable, run.sizes
    bits, hashes = st.columns(2 if sizes.bloom_bits < 100_000 else [2, 1])
    bits.number_input(
        "Bits",
        1,
        MAX_BITS,
        step=8,
        help="The size of the Bloom filter, and of the bitmap.",
        **bound("bits", sizes.bloom_bits, lambda p, m: p.with_settings(bloom_bits=m, bitmap_bits=m)),
    )
    hashes.number_input(
        "Hashes", 1, MAX_HASHES, help="The bits that each URL sets.", **_setting(project, "bloom_hashes")
    )
    rate, seed = st.columns(2)
    rate.number_input(
        "Error %",
        step=0.5,
        format="%.3g",
        help="Bloom's projected chance of a false positive at the end. Type a target to resize for it.",
        **bound("error_rate", 100 * error_rate_at(urls, sizes.bloom_bits, sizes.bloom_hashes), _size_for),
    )
    seed.number_input(
        "Seed", 0, MAX_SEED, help="Another hash seed moves every bit.", **_setting(project, "hash_seed")
    )


def _choose_rare_settings(project: Project, run: Run) -> None:
    st.toggle(
        "Merge spellings",
        help="Spellings of one URL become one page: the host's case, a default port, a fragment, query order.",
        **_setting(project, "normalize"),
    )
    if project.settings.normalize:
        merged = [f"{url}\n  = " + "\n  = ".join(typed) for url, typed in islice(run.merged.items(), 200)]
        saved = len(project.graph.pages) - len(run.graph.pages)
        st.caption(f"That leaves {plural(saved, 'page')} fewer. Save the run as JSON for the whole list.")
        st.code("\n".join(merged) or "Nothing was merged.", language=None, height=150)
    st.number_input("MD5 fingerprint width, in bits", 1, MD5_BITS, **_setting(project, "md5_bits"))
    st.number_input("Bits of the bitmap alone", 1, MAX_BITS, step=8, **_setting(project, "bitmap_bits"))
    st.number_input(
        "Stop after this many fetches",
        1,
        MAX_FETCHES,
        value=None,
        placeholder=str(project.settings.fetch_limit or "No limit"),
        **_setting(project, "max_fetches"),
    )


def _size_for(project: Project, percent: float) -> Project:
    if not 0 < percent < 100:
        raise InputError(f"The error rate must be above 0% and below 100%, not {percent:g}%.")
    return project.with_settings(error_rate=percent / 100)


def _setting(project: Project, name: str) -> dict[str, Any]:
    return bound(name, getattr(project.settings, name), lambda p, value: p.with_settings(**{name: value}))
