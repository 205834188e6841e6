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
from crawlviz.messages import say
from crawlviz.methods.formulas import MAX_HASHES, error_rate_at
from crawlviz.methods.hashing import MAX_SEED
from crawlviz.methods.stores.fingerprints import MD5_BITS

_START_PAGES_OFFERED = 2_000


def show_sidebar(workspace: Workspace, run: Run) -> None:
    project = workspace.project
    with st.sidebar:
        with st.container():
            if workspace.error:
                show_error(workspace.error, "sidebar")
        choose_graph(workspace, run)
        new, edit, keep = st.columns([3, 4, 3])
        if new.button(say("settings.new"), width="stretch"):
            st.dialog(say("graph.new"))(new_graph)(workspace)
        if edit.button(say("settings.edit_links"), width="stretch"):
            st.dialog(say("settings.edit_links"), width="medium")(edit_links)(workspace)
        if keep.button(say("settings.save"), width="stretch"):
            st.dialog(say("settings.save"))(save)(project, run)
        _choose_crawl(project)
        _choose_sizes(project, run)
        with st.expander(say("settings.more")):
            _choose_rare_settings(project, run)


def _choose_crawl(project: Project) -> None:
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
    st.selectbox(
        say("settings.method"),
        list(project.settings.drivers),
        format_func=lambda name: project.settings.drivers[name].label(),
        help=say("settings.method_help"),
        **_setting(project, "method"),
    )


def _choose_sizes(project: Project, run: Run) -> None:
    urls, sizes = run.reachable, run.sizes
    bits, hashes = st.columns(2 if sizes.bloom_bits < 100_000 else [2, 1])
    bits.number_input(
        say("settings.bits"),
        1,
        MAX_BITS,
        step=8,
        help=say("settings.bits_help"),
        **bound("bits", sizes.bloom_bits, lambda p, m: p.with_settings(bloom_bits=m, bitmap_bits=m)),
    )
    hashes.number_input(
        say("settings.hashes"),
        1,
        MAX_HASHES,
        help=say("settings.hashes_help"),
        **_setting(project, "bloom_hashes"),
    )
    rate, seed = st.columns(2)
    rate.number_input(
        say("settings.error"),
        step=0.5,
        format="%.3g",
        help=say("settings.error_help"),
        **bound("error_rate", 100 * error_rate_at(urls, sizes.bloom_bits, sizes.bloom_hashes), _size_for),
    )
    seed.number_input(
        say("settings.seed"), 0, MAX_SEED, help=say("settings.seed_help"), **_setting(project, "hash_seed")
    )


def _choose_rare_settings(project: Project, run: Run) -> None:
    st.toggle(
        say("settings.merge"),
        help=say("settings.merge_help"),
        **_setting(project, "normalize"),
    )
    if project.settings.normalize:
        merged = [f"{url}\n  = " + "\n  = ".join(typed) for url, typed in islice(run.merged.items(), 200)]
        saved = len(project.graph.pages) - len(run.graph.pages)
        st.caption(say("settings.merged", pages=saved))
        st.code("\n".join(merged) or say("settings.none_merged"), language=None, height=150)
    st.number_input(say("settings.md5_bits"), 1, MD5_BITS, **_setting(project, "md5_bits"))
    st.number_input(say("settings.bitmap_bits"), 1, MAX_BITS, step=8, **_setting(project, "bitmap_bits"))
    st.number_input(
        say("settings.max_fetches"),
        1,
        MAX_FETCHES,
        value=None,
        placeholder=str(project.settings.fetch_limit(len(run.graph.pages)) or say("settings.no_limit")),
        **_setting(project, "max_fetches"),
    )


def _size_for(project: Project, percent: float) -> Project:
    if not 0 < percent < 100:
        raise InputError(say("settings.bad_rate", percent=percent))
    return project.with_settings(error_rate=percent / 100)


def _setting(project: Project, name: str) -> dict[str, Any]:
    return bound(name, getattr(project.settings, name), lambda p, value: p.with_settings(**{name: value}))
