"""Where the graph comes from: a sample, an upload, a generator, or nothing."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from crawlviz.crawl.run import Run
from crawlviz.dashboard.project import Project, samples
from crawlviz.dashboard.widgets import bound
from crawlviz.dashboard.workspace import Upload, Workspace, open_sample
from crawlviz.formats import ReadOptions
from crawlviz.graph.generate import MAX_PAGES, SHAPES, generate
from crawlviz.graph.model import LinkGraph
from crawlviz.units import plural

_ENCODINGS = ("UTF-8", "UTF-16", "Windows-1252", "GBK", "Big5")
# Sized for the dozen pages that someone will draw, since sizes stay fixed through edits.
_BLANK = LinkGraph({}, title="New graph", settings={"bitmap_bits": 64, "bloom_bits": 64, "bloom_hashes": 3})


def choose_graph(workspace: Workspace, run: Run) -> None:
    project = workspace.project
    st.selectbox(
        "Graph",
        list(samples()),
        index=None,
        format_func=lambda name: samples()[name].title,
        placeholder=project.graph.title,
        **bound("sample", project.sample, lambda project, name: open_sample(name) if name else project),
    )
    # A new key empties the widget, so that the same file can be sent again.
    uploads = st.session_state.setdefault("uploads", 0)
    key = f"upload-{uploads}"

    def open_upload() -> None:
        if uploads == st.session_state.uploads and (file := st.session_state[key]):
            workspace.open_upload(Upload(file.name, file.getvalue()))
            st.session_state.uploads += 1
            _forget(file.file_id)

    st.file_uploader("Upload a link file", key=key, on_change=open_upload, label_visibility="collapsed")
    with st.container():
        _show_reading(workspace, run)


def _forget(file_id: str) -> None:
    """Streamlit would keep every upload until the session ends, and has no public way to drop one."""
    with suppress(AttributeError):
        context: Any = get_script_run_ctx()
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def _show_reading(workspace: Workspace, run: Run) -> None:
    project, upload = workspace.project, workspace.upload
    if project.notes:
        with st.container(key="notes"):
            first, *rest = project.notes
            st.text("\n".join([f"{first} The start reaches {plural(run.reachable, 'page')}.", *rest]))
    refused = upload is not None and upload.opened_as is None and bool(workspace.error)
    if upload and (refused or upload.opened_as == project.identity):
        with st.expander("Read the file another way", expanded=refused and bool(upload.columns)):
            _choose_reading(workspace, upload)


def _choose_reading(workspace: Workspace, upload: Upload) -> None:
    prefix = f"read-{st.session_state.uploads}-"

    def read_again() -> None:
        chosen = {name: st.session_state.get(prefix + name) for name in vars(upload.options)}
        workspace.open_upload(replace(upload, options=ReadOptions(**chosen), opened_as=None))  # type: ignore[arg-type]

    with st.form("reading", border=False):
        if upload.columns:
            for label, name in (("Source column", "source_column"), ("Target column", "target_column")):
                st.selectbox(label, upload.columns, None, placeholder="Detect", key=prefix + name)
        st.selectbox(
            "Encoding",
            _ENCODINGS,
            None,
            placeholder="Detect",
            accept_new_options=True,
            key=prefix + "encoding",
        )
        st.checkbox("Swap source and target", key=prefix + "swap")
        st.form_submit_button("Read again", on_click=read_again)


@st.dialog("New graph")
def new_graph(workspace: Workspace) -> None:
    shape = st.segmented_control("Shape", list(SHAPES), default=next(iter(SHAPES)), required=True)
    left, right = st.columns(2)
    pages = left.number_input("Pages", 1, MAX_PAGES, 20)
    seed = right.number_input("Graph seed", 0, value=0, help="The same seed gives the same graph.")
    with st.container(horizontal=True):
        if st.button("Generate", type="primary"):
            graph = replace(
                generate(shape, pages, seed), title=f"{shape.capitalize()}, {plural(pages, 'page')}"
            )
        elif st.button("Start from blank"):
            graph = _BLANK
        else:
            return
    workspace.change(lambda _: Project.open(graph))
    st.rerun()
