"""Editing the graph as text or as a table: for the keyboard, and for changes in bulk.

There is one draft, stored with the work. It holds `text` or `rows`, and the `key` of its widget.
"""

import secrets
from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from crawlviz.dashboard.keeping import store
from crawlviz.dashboard.widgets import show_error
from crawlviz.dashboard.workspace import Workspace
from crawlviz.errors import InputError
from crawlviz.formats import as_text, read_bytes
from crawlviz.graph.edits import Row, as_rows, from_rows, replace_pages
from crawlviz.graph.labels import short_labels
from crawlviz.graph.model import LinkGraph, Pages
from crawlviz.messages import say

Draft = dict[str, Any]
MAX_ROWS = 50_000
_COLUMNS = {"source": "string", "target": "string", "order": "Float64"}
_NUDGE = 1e-6


def edit_links(workspace: Workspace) -> None:
    graph = workspace.project.graph
    if graph.link_count + len(graph.pages) > MAX_ROWS:
        st.info(say("links.too_large", most=MAX_ROWS))
        return
    if "draft" not in workspace.inputs:
        workspace.inputs["draft"] = _draft_of(graph.pages, as_table=False)
    draft = workspace.inputs["draft"]
    is_text = "text" in draft
    with st.container():
        if is_text:
            _edit_text(draft)
        else:
            _edit_table(workspace, draft)
    store(workspace)  # A dialog reruns without the page around it.
    with st.container(horizontal=True):
        apply = st.button(say("links.apply"), type="primary")
        cancel = st.button(say("links.cancel"))
        switch = st.button(say("links.to_table" if is_text else "links.to_text"), key="switch-editor")
    try:
        if switch:
            workspace.inputs["draft"] = _draft_of(_read(draft)[0], as_table=is_text)
            st.rerun()
        if apply:
            pages, understood = _read(draft)
            workspace.edit(replace_pages(graph, pages))
            workspace.notice = f"{understood} {workspace.notice}".strip()
    except InputError as error:
        show_error(str(error), "editor")  # The dialog stays open, with what was typed.
        return
    if apply or cancel:
        workspace.close_dialog()
        st.rerun()


def _draft_of(pages: Pages, as_table: bool) -> Draft:
    content = {"rows": as_rows(pages)} if as_table else {"text": as_text(LinkGraph(pages))}
    return {"key": f"draft-{secrets.token_hex(4)}", **content}


def _read(draft: Draft) -> tuple[Pages, str]:
    """The draft's pages, and what there is to say about how they were read."""
    text = draft.get("text", "")
    if not text.strip():
        return from_rows(draft.get("rows", ())), ""
    reading = read_bytes(text.encode())
    # Without an arrow, "about us" is a link and not a page. That mustn't pass unnoticed.
    is_plain = "->" in text and not (reading.columns or reading.doubts)
    return reading.graph.pages, "" if is_plain else " ".join(reading.summary())


def _edit_text(draft: Draft) -> None:
    st.caption(say("links.text_about"))
    # As the default, and not through the session, so that a new session leaves half-typed text alone.
    draft["text"] = st.text_area(
        say("links.as_text"),
        draft["text"],
        height=360,
        key=draft["key"],
        placeholder="home -> about, blog\nabout -> home",
        label_visibility="collapsed",
    )


def _edit_table(workspace: Workspace, draft: Draft) -> None:
    # The grid holds changes to the rows that it opened with, so each session opens a grid of its own.
    rows, key = workspace.remember("table", draft["key"], lambda: (draft["rows"], secrets.token_hex(4)))
    prefix = _shared_prefix(list({name for row in rows for name in row[:2] if name}))
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
    st.caption(say("links.table_about"))
    if prefix:
        st.text(say("links.shortened", prefix=prefix))
        for column in ("source", "target"):
            names = table[column]
            table[column] = names.mask(names.str.startswith(f"{prefix}/", na=False), names.str[len(prefix) :])
    headings = {
        name: st.column_config.Column(say(f"column.{name}"), width="small" if name == "order" else "large")
        for name in _COLUMNS
    }
    edited = st.data_editor(
        table, column_config=headings, num_rows="dynamic", hide_index=True, height=360, key=f"table-{key}"
    )
    deleted = set(st.session_state[f"table-{key}"]["deleted_rows"])
    places = iter([row[2] for number, row in enumerate(rows) if number not in deleted])
    cells = edited.astype(object).where(edited.notna(), None).itertuples(index=False, name=None)
    draft["rows"] = [_row(*each, prefix=prefix, was=next(places, None)) for each in cells]


def _shared_prefix(names: Sequence[str]) -> str:
    """What most names start with, and the table can leave out with no doubt about the way back."""
    if not names or any(name.startswith("/") for name in names):
        return ""
    pairs = zip(names, short_labels(names), strict=True)
    prefixes = Counter(name.removesuffix(label) for name, label in pairs if label.startswith("/"))
    return max(prefixes, key=prefixes.__getitem__, default="")


def _row(*cells: Any, prefix: str, was: float | None) -> Row:
    *names, place = cells
    source, target = (prefix + name if name and name.startswith("/") else name for name in names)
    if place is not None and place != was:  # A moved link takes the place, and the one there gives way.
        place += _NUDGE if was is not None and place > was else -_NUDGE
    return source, target, place
