"""Downloads of the graph and of the run."""

import json
import re

import streamlit as st

from crawlviz.crawl.run import Run
from crawlviz.dashboard.project import Project
from crawlviz.dashboard.widgets import show_error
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


def save(project: Project, run: Run) -> None:
    name = re.sub(r"\W+", "-", project.graph.title.lower()).strip("-")[:60] or "graph"
    extension = st.segmented_control(
        say("save.format"),
        list(_GRAPH_FORMATS),
        default=".json",
        format_func=_GRAPH_FORMATS.__getitem__,
        required=True,
    )
    try:
        data = write_bytes(project.as_saved(), extension)
    except InputError as error:
        show_error(str(error), "save")
    else:
        st.download_button(say("save.graph"), data, name + extension, on_click="ignore", type="primary")
    st.markdown(say("save.run"))
    with st.container(horizontal=True):
        st.download_button(
            say("save.html"),
            lambda: standalone_html(run, project.lesson),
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
