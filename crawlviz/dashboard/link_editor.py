"""Editing the graph as a table or as text: for the keyboard, and for changes in bulk."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from crawlviz.dashboard.widgets import show_error
from crawlviz.dashboard.workspace import Workspace
from crawlviz.errors import InputError
from crawlviz.formats import as_text, read_bytes
from crawlviz.graph.edits import as_rows, from_rows, replace_pages
from crawlviz.graph.model import Pages
from crawlviz.messages import say

MAX_ROWS = 50_000
_COLUMNS = {"source": "string", "target": "string", "order": "Float64"}


def edit_links(workspace: Workspace) -> None:
    graph = workspace.project.graph
    if graph.link_count + len(graph.pages) > MAX_ROWS:
        st.info(say("links.too_large", most=MAX_ROWS))
        return
    text_tab, table_tab = st.tabs([say("links.text"), say("links.table")])
    with text_tab, st.form("text", border=False):
        st.caption(say("links.text_about"))
        text = st.text_area(
            say("links.as_text"),
            as_text(graph),
            height=360,
            placeholder="home -> about, blog\nabout -> home",
            label_visibility="collapsed",
        )
        if st.form_submit_button(say("links.apply_text"), type="primary"):
            _apply(workspace, lambda: _read_text(text))
    with table_tab, st.form("table", border=False):
        st.caption(say("links.table_about"))
        table = pd.DataFrame(as_rows(graph.pages), columns=list(_COLUMNS)).astype(_COLUMNS)
        headings = {name: say(f"column.{name}") for name in _COLUMNS}
        edited = st.data_editor(
            table, column_config=headings, num_rows="dynamic", hide_index=True, height=360
        )
        if st.form_submit_button(say("links.apply_table"), type="primary"):
            rows = edited.astype(object).where(edited.notna(), None)
            _apply(workspace, lambda: (from_rows(rows.itertuples(index=False, name=None)), ""))


def _read_text(text: str) -> tuple[Pages, str]:
    if not text.strip():
        return {}, ""
    reading = read_bytes(text.encode())
    # Without an arrow, "about us" is a link and not a page. That mustn't pass unnoticed.
    return reading.graph.pages, "" if "->" in text and not (reading.columns or reading.doubts) else " ".join(
        reading.summary()
    )


def _apply(workspace: Workspace, read: Callable[[], tuple[Pages, str]]) -> None:
    """`read` gives the new pages, and what there is to say about how they were read."""
    try:
        pages, understood = read()
        workspace.edit(replace_pages(workspace.project.graph, pages))
    except InputError as error:
        show_error(str(error), "editor")  # The dialog stays open, with what was typed.
    else:
        workspace.notice = f"{understood} {workspace.notice}".strip()
        st.rerun()
