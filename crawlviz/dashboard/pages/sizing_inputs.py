"""The sidebar of Size a filter: two figures in, a plan out."""

from statistics import fmean

import streamlit as st

from crawlviz.dashboard.workspace import current_workspace
from crawlviz.sizing.plan import MAX_URL_LENGTH, USUAL_URL_LENGTH, Plan, make_plan
from crawlviz.units import parse_count, parse_rate, parse_size

# For each field: the text that it opens with, and its help.
_FIELDS = {
    "Memory": ("120 MB", "For the bit array. MB is decimal and MiB is binary."),
    "Error rate": ("1%", "The chance that a new URL is taken for seen once the filter is full: 1% or 1e-6."),
    "URL count": ("100M", "Distinct URLs discovered, which is several times the pages fetched: 1e8 or 100M."),
}


def ask_for_plan() -> Plan:
    """Draw every input, and only then read them, so that a refused value leaves them all on screen."""
    with st.sidebar:
        unknown = st.radio("Work out", list(_FIELDS), key="sizing-unknown", persist_state="session")
        typed = {
            label: st.text_input(label, opening, key=f"sizing-{label}", help=meaning, persist_state="session")
            for label, (opening, meaning) in reversed(_FIELDS.items())
            if label != unknown
        }
        url_length = _ask_for_url_length()
    return make_plan(
        parse_count(typed["URL count"]) if "URL count" in typed else None,
        parse_rate(typed["Error rate"]) if "Error rate" in typed else None,
        parse_size(typed["Memory"]) if "Memory" in typed else None,
        url_length,
    )


def _ask_for_url_length() -> int:
    graph_length = _mean_url_length()
    field = st.container()
    from_graph = st.checkbox(
        f"Use this graph's mean, {graph_length:,}",
        key="sizing-graph-length",
        disabled=not graph_length,
        persist_state="session",
    )
    typed = field.number_input(
        "URL length",
        min_value=1,
        max_value=MAX_URL_LENGTH,
        value=USUAL_URL_LENGTH,
        key="sizing-url-length",
        help="Characters in a URL, on average. It matters only to the methods that keep whole URLs.",
        disabled=from_graph and graph_length > 0,
        persist_state="session",
    )
    return graph_length if from_graph and graph_length else typed


def _mean_url_length() -> int:
    """In UTF-8 bytes, or 0 for a graph with no pages."""
    workspace = current_workspace()
    graph = workspace.project.graph
    return workspace.remember(
        "mean URL length", graph, lambda: round(fmean([len(page.encode()) for page in graph.pages] or [0]))
    )
