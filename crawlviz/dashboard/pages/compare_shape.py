"""The graph's shape, which decides how much one false positive costs."""

import math
from itertools import islice

import altair as alt
import streamlit as st

from crawlviz.crawl.run import Progress, Run
from crawlviz.dashboard.charts import chart_of, colour_of, show_chart
from crawlviz.dashboard.pages.compare_work import worked_out
from crawlviz.graph.labels import short_labels
from crawlviz.graph.shape import Shape, find_shape
from crawlviz.units import plural

_LINKS_ANALYSED_UNASKED = 100_000
_GUARDS_SHOWN = 10
_CYCLE_PAGES_SHOWN = 8
_MOST_BARS = 40


def show_shape(run: Run) -> None:
    def analyse(_: Progress) -> Shape:  # networkx tells of no progress, so a spinner has to do.
        with st.spinner("Analysing the graph"):
            return find_shape(run.graph.pages, run.start)

    is_long = run.graph.link_count > _LINKS_ANALYSED_UNASKED
    shape = worked_out("shape", (run.graph.pages, run.start), analyse, is_long, "Analyse the graph")
    if shape is None:
        return
    depth, cycles, guards = st.columns(3, border=True)
    with depth:
        _show_depth(shape)
    with cycles:
        _show_cycles(shape)
    with guards:
        _show_guards(shape)
    reachable = plural(sum(shape.pages_at_depth), "page")
    st.caption(f"**Measured** on the {reachable} that can be reached from the start.")


def _show_depth(shape: Shape) -> None:
    counts = shape.pages_at_depth
    st.metric("Depth", plural(len(counts) - 1, "link"))
    st.caption("The shortest way from the start to the farthest page.")
    width = math.ceil(len(counts) / _MOST_BARS)
    rows = [{"depth": at, "pages": sum(counts[at : at + width])} for at in range(0, len(counts), width)]
    title = "Links from the start" + (f", {width:,} depths to a bar" if width > 1 else "")
    bars = (
        chart_of(rows)
        .mark_bar(color=colour_of("set"))
        .encode(
            x=alt.X(
                "depth:O", title=title, axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=6)
            ),
            y=alt.Y("pages:Q", title="Pages", axis=alt.Axis(format=",d", tickMinStep=1)),
        )
    )
    show_chart(bars, description="Pages at each depth", height=330)


def _show_cycles(shape: Shape) -> None:
    st.metric("On a cycle", plural(sum(shape.cycle_groups), "page"))
    if not shape.cycle_groups:
        st.caption("There is no cycle, so even a crawl with no dedup would end.")
        return
    st.caption("Any one cycle traps a crawl with no dedup.")
    st.markdown(
        f"- Groups whose pages all lead to each other: **{len(shape.cycle_groups):,}**\n"
        f"- Pages in the largest group: **{shape.cycle_groups[0]:,}**\n"
        f"- Links from a page to itself: **{shape.self_links:,}**"
    )
    cycle = shape.example_cycle[:-1]
    labels = short_labels(cycle[:_CYCLE_PAGES_SHOWN])
    more = [f"({len(cycle) - len(labels):,} more)"] if len(cycle) > len(labels) else []
    st.markdown("One of the cycles:")
    st.code("\n→ ".join([*labels, *more, labels[0]]), language=None)


def _show_guards(shape: Shape) -> None:
    title = "One lost page can cut off"
    if shape.cuts_off is None:
        st.metric(title, "not run")
        st.caption("This graph has too many links too far from the start to work that out quickly.")
        return
    worst = dict(islice(shape.cuts_off.items(), _GUARDS_SHOWN))
    st.metric(title, plural(max(worst.values(), default=0), "page"))
    if not worst:
        st.caption("Start pages apart, no page is the only way to another.")
        return
    st.caption("Each is the only way to others. Start pages are left out.")
    table = {"Page": short_labels(list(worst)), "Cuts off": list(worst.values())}
    st.dataframe(table, height="content", row_height=30)
