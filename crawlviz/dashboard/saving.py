"""Downloads of the graph and of the run."""

import json
import re

import streamlit as st

from crawlviz.crawl.run import Run
from crawlviz.dashboard.project import Project
from crawlviz.dashboard.widgets import show_error
from crawlviz.dashboard.workspace import Workspace
from crawlviz.errors import InputError
from crawlviz.formats import csv_bytes, write_bytes
from crawlviz.messages import say
from crawlviz.player.standalone import standalone_html

_GRAPH_FORMATS = {".json": "JSON", ".csv": "CSV", ".graphml": "GraphML", ".gexf": "GEXF", ".dot": "DOT"}


def run_as_csv(run: Run) -> bytes:
    steps = (
        (step, event.kind, event.url, event.source or "", event.reason or "")
        for step, event in enumerate(run.log.events(), 1)
    )
    return csv_bytes([("step", "kind", "url", "from", "reason"), *steps])


def save(workspace: Workspace, run: Run) -> None:
    project, step = workspace.project, workspace.inputs.get("step", 0)
    name = re.sub(r"\W+", "-", project.graph.title.lower()).strip("-")[:60] or "graph"
    st.markdown(say("save.format"))
    # A tab hides the last format's button at once, where any other widget would leave it until the rerun.
    tabs = st.tabs(list(_GRAPH_FORMATS.values()), key="save-format", on_change="rerun")
    for tab, extension in zip(tabs, _GRAPH_FORMATS, strict=True):
        if tab.open:
            with tab:
                _offer_graph(project, name, extension)
    st.markdown(say("save.run", step=step))
    with st.container(horizontal=True):
        st.download_button(
            say("save.html"),
            lambda: standalone_html(run, project.lesson, step),
            f"{name}.html",
            on_click="ignore",
        )
        st.download_button(say("save.csv"), lambda: run_as_csv(run), f"{name}-run.csv", on_click="ignore")
        st.download_button(
            say("save.json"),
            lambda: json.dumps(run.as_data(events=True)),
            f"{name}-run.json",
            on_click="ignore",
        )


def _offer_graph(project: Project, name: str, extension: str) -> None:
    try:
        data = write_bytes(project.as_saved(), extension)
    except InputError as error:
        show_error(str(error), "save")
    else:
        st.download_button(say("save.graph"), data, name + extension, on_click="ignore", type="primary")
