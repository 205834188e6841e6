"""The sidebar: which graph, how to crawl it, and how big the methods are."""

from itertools import islice
from typing import Any

import streamlit as st

from crawlviz.crawl.orders import ORDERS
from crawlviz.crawl.run import Run
from crawlviz.crawl.settings import CHECK_POINTS, MAX_FETCHES
from crawlviz.dashboard.dialogs import show_dialog_buttons
from crawlviz.dashboard.graph_source import choose_graph
from crawlviz.dashboard.pages.duplicates import point_to_duplicates
from crawlviz.dashboard.project import MAX_BITS, Project
from crawlviz.dashboard.widgets import bound, show_error
from crawlviz.dashboard.workspace import Workspace
from crawlviz.graph.labels import short_labels
from crawlviz.messages import say
from crawlviz.methods.formulas import MAX_HASHES
from crawlviz.methods.hashing import MAX_SEED
from crawlviz.methods.stores.fingerprints import MD5_BITS

_START_PAGES_OFFERED = 2_000


def show_sidebar(workspace: Workspace, run: Run) -> None:
    project = workspace.project
    with st.sidebar:
        with st.container():
            if workspace.error:
                show_error(workspace.error, "sidebar")
                st.button(say("settings.dismiss"), on_click=workspace.dismiss_error, width="stretch")
        choose_graph(workspace, run)
        show_dialog_buttons(workspace, run)
        if project.lesson and not st.toggle(say("lessons.all_settings"), key="all-settings"):
            return
        with st.container():
            point_to_duplicates(workspace)
        st.selectbox(
            say("settings.method"),
            list(project.settings.drivers),
            format_func=lambda name: project.settings.drivers[name].label(),
            **_setting(project, "method"),
        )
        _choose_filter(project, run)
        with st.expander(say("settings.crawl"), key="crawl-settings"):
            _choose_crawl(project, run)
        with st.expander(say("settings.sizes"), key="size-settings"):
            _choose_error_rate(workspace)
            _choose_hashing(project)


def _choose_filter(project: Project, run: Run) -> None:
    size = run.sizes.bloom_bits
    bits, hashes = st.columns(2 if size < 100_000 else [2, 1])
    bits.number_input(say("settings.bits"), 1, MAX_BITS, step=8, **bound("bits", size, Project.with_bits))
    hashes.number_input(say("settings.hashes"), 1, MAX_HASHES, **_setting(project, "bloom_hashes"))


def _choose_crawl(project: Project, run: Run) -> None:
    graph = project.graph
    offered = list(dict.fromkeys([*graph.start, *islice(graph.pages, _START_PAGES_OFFERED)]))
    labels = dict(zip(offered, short_labels(offered), strict=True))
    st.multiselect(
        say("settings.start"),
        offered,
        format_func=lambda page: labels.get(page, page),
        accept_new_options=len(graph.pages) > _START_PAGES_OFFERED,
        select_all=False,
        **bound("start", list(graph.start), Project.with_start),
    )
    st.segmented_control(
        say("settings.order"),
        list(ORDERS),
        format_func=lambda order: say(f"order.{order}"),
        required=True,
        width="stretch",
        help=say("settings.order_help"),
        **_setting(project, "order"),
    )
    st.segmented_control(
        say("settings.check_at"),
        CHECK_POINTS,
        format_func=lambda point: say(f"check_at.{point}"),
        required=True,
        width="stretch",
        help=say("settings.check_at_help"),
        **_setting(project, "check_at"),
    )
    st.number_input(
        say("settings.max_fetches"),
        1,
        MAX_FETCHES,
        value=None,
        placeholder=str(project.settings.fetch_limit(len(run.graph.pages)) or say("settings.no_limit")),
        **_setting(project, "max_fetches"),
    )
    st.toggle(say("settings.merge"), help=say("settings.merge_help"), **_setting(project, "normalize"))
    if project.settings.normalize:
        merged = [f"{url}\n  = " + "\n  = ".join(typed) for url, typed in islice(run.merged.items(), 200)]
        st.caption(say("settings.merged", pages=len(graph.pages) - len(run.graph.pages)))
        st.code("\n".join(merged) or say("settings.none_merged"), language=None, height=150)


def _choose_error_rate(workspace: Workspace) -> None:
    def resize() -> None:
        if (percent := st.session_state.target_error) is None:
            return
        if not 0 < percent < 100:
            workspace.error = say("settings.bad_rate", percent=percent)
            return
        workspace.change(lambda project: project.with_error_rate(percent / 100))
        if not workspace.error:
            project = workspace.project
            message = "settings.resized_bloom" if project.own_bitmap_bits else "settings.resized_both"
            sizes = vars(project.settings.sizes(1))
            st.session_state.resized = project.settings, say(message, percent=percent, **sizes)

    # A form, because on merely leaving the field it would rebuild Bits or Hashes under the cursor.
    with st.form("error-rate", clear_on_submit=True, border=False):
        st.number_input(
            say("settings.error"),
            value=None,
            step=0.5,
            format="%g",
            placeholder=say("settings.error_example"),
            help=say("settings.error_help"),
            key="target_error",
        )
        st.form_submit_button(say("settings.resize"), on_click=resize, width="stretch")
        settings, said = st.session_state.get("resized", (None, ""))
        if settings == workspace.project.settings:
            st.caption(said)


def _choose_hashing(project: Project) -> None:
    st.number_input(
        say("settings.seed"), 0, MAX_SEED, help=say("settings.seed_help"), **_setting(project, "hash_seed")
    )
    st.number_input(
        say("settings.bitmap_bits"),
        1,
        MAX_BITS,
        value=None,
        step=8,
        placeholder=say("settings.same_bits"),
        **bound("bitmap_bits", project.own_bitmap_bits, Project.with_own_bitmap_bits),
    )
    st.number_input(say("settings.md5_bits"), 1, MD5_BITS, **_setting(project, "md5_bits"))


def _setting(project: Project, name: str) -> dict[str, Any]:
    return bound(name, getattr(project.settings, name), lambda p, value: p.with_settings(**{name: value}))
