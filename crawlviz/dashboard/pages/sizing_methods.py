"""Every method under a plan: at its URL count, at other counts, and when more URLs come than planned."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import altair as alt
import streamlit as st

from crawlviz.dashboard.charts import chart_of, marker_at, series_colours, show_chart
from crawlviz.dashboard.workspace import current_workspace
from crawlviz.messages import format_bytes, format_count, format_rate
from crawlviz.methods import METHODS
from crawlviz.sizing.plan import OVERRUNS, SCALES, Plan, Projection
from crawlviz.units import plural

_LEAST_CHARTED = 1e-9  # A log scale has no zero, and MD5's 1e-23 would flatten every other line.
# Five methods share one grey, so their lines differ by dash.
_DASHES = {"list": [2, 3], "file": [9, 4], "hashtable": [9, 3, 2, 3], "md5": [4, 4], "bitmap": [7, 7]}


@dataclass(frozen=True)
class _Figure:
    of: Callable[[Projection], float]
    format: Callable[[float], str]
    axis_labels: str  # A Vega expression.


_BYTE_LABELS = "replace(format(datum.value, '~s'), /([a-zA-Z]?)$/, ' $1B')"
_COUNT_LABELS = "datum.value < 1 ? format(datum.value, '~g') : replace(format(datum.value, '~s'), 'G', 'B')"
_FIGURES = {
    "Memory": _Figure(lambda projection: projection.bytes, format_bytes, _BYTE_LABELS),
    "Textbook": _Figure(lambda projection: projection.payload_bytes, format_bytes, _BYTE_LABELS),
    "URLs dropped": _Figure(
        lambda projection: projection.expected_false_positives, format_count, _COUNT_LABELS
    ),
}


def show_methods(plan: Plan) -> None:
    table, chart = st.columns([5, 6], gap="large")
    with table:
        projections = {kind.title: plan.project(name) for name, kind in METHODS.items()}
        _show_table(
            [
                {"Method": title}
                | {name: figure.format(figure.of(projection)) for name, figure in _FIGURES.items()}
                for title, projection in projections.items()
            ]
        )
        st.caption(
            f"**Projected** for URLs of {plural(plan.url_length, 'character')}. Memory is what Python really uses, "
            "or the disk for the text file and SQLite. Textbook counts the URLs, fingerprints or bits alone. "
            "The list and the text file scan every URL at each check, so they suit only small crawls."
        )
    with chart:
        _show_growth(plan, _choose_figure())


def show_scales(plan: Plan) -> None:
    figure = _FIGURES[_choose_figure()]
    _show_table(
        [
            {"URLs": format_count(urls)}
            | {METHODS[name].title: figure.format(figure.of(projection)) for name, projection in row.items()}
            for urls, row in _at_every_scale(plan).items()
        ]
    )
    st.caption(
        f"**Projected** for URLs of {plural(plan.url_length, 'character')}. In each row, the bitmap and the Bloom "
        f"filter get this plan's {plan.bits / plan.urls:,.2f} bits a URL."
    )


def show_overruns(plan: Plan) -> None:
    rows = []
    for times in OVERRUNS:
        overrun = plan.overrun(times)
        bloom, bitmap = overrun.project("bloom"), overrun.project("bitmap")
        rows.append(
            {
                "URLs that come": f"{format_count(overrun.urls)} ({'as planned' if times == 1 else f'{times}×'})",
                "Bloom: final error rate": format_rate(bloom.error_rate),
                "Bloom: URLs dropped": format_count(bloom.expected_false_positives),
                "Bitmap: final error rate": format_rate(bitmap.error_rate),
                "Bitmap: URLs dropped": format_count(bitmap.expected_false_positives),
                "Set: memory": format_bytes(overrun.project("set").bytes),
            }
        )
    _show_table(rows)
    st.caption(
        "**Projected.** A bit array can't grow and gives no warning: it keeps its size and drops more. "
        "A set drops nothing, and grows. If your count is a guess, size for the high end."
    )


def _choose_figure() -> str:
    return st.segmented_control(
        "Figure",
        list(_FIGURES),
        default="Memory",
        required=True,
        key="sizing-figure",
        label_visibility="collapsed",
        persist_state="session",
    )


def _at_every_scale(plan: Plan) -> dict[int, dict[str, Projection]]:
    return current_workspace().remember(
        "every scale",
        plan,
        lambda: {urls: {name: plan.resized(urls).project(name) for name in METHODS} for urls in SCALES},
    )


def _show_growth(plan: Plan, figure_name: str) -> None:
    figure = _FIGURES[figure_name]
    points = [
        (urls, name, value)
        for urls, row in _at_every_scale(plan).items()
        for name, projection in row.items()
        if (value := figure.of(projection)) >= _LEAST_CHARTED
    ]
    if not points:
        st.markdown("No method is projected to drop a URL at any of these sizes.")
        return
    series = {METHODS[name].title: name for _, name, _ in points}
    rows = [
        {"urls": urls, "series": METHODS[name].title, "value": value, "shown": figure.format(value)}
        for urls, name, value in points
    ]
    legend = alt.Legend(orient="right", title=None, symbolType="stroke", symbolSize=700, symbolStrokeWidth=2)
    dashes = alt.Scale(domain=list(series), range=[_DASHES.get(name, [1, 0]) for name in series.values()])
    log = alt.Scale(type="log")
    thousands = [1000.0**power for power in range(-3, 6)]
    place = chart_of(rows).encode(
        x=alt.X("urls:Q", title="URLs (log scale)", scale=log).axis(values=SCALES, labelExpr=_COUNT_LABELS),
        y=alt.Y("value:Q", title=f"{figure_name}, projected (log scale)", scale=log).axis(
            values=thousands, labelExpr=figure.axis_labels
        ),
        tooltip=[
            alt.Tooltip("series:N", title="Method"),
            alt.Tooltip("urls:Q", title="URLs", format=",d"),
            alt.Tooltip("shown:N", title=f"{figure_name}, projected"),
        ],
    )
    lines = place.mark_line().encode(
        color=series_colours(series).legend(legend),
        strokeDash=alt.StrokeDash("series:N", scale=dashes, legend=legend),
    )
    bitmap = METHODS["bitmap"].title
    show_chart(
        lines.transform_filter(alt.datum.series != bitmap),
        lines.transform_filter(alt.datum.series == bitmap),  # On top, or Bloom's equal memory would hide it.
        place.mark_circle(size=120, opacity=0),  # Something for the pointer to find.
        marker_at("urls", plan.urls, "this plan"),
        description=f"{figure_name} of each method, projected from a thousand to ten billion URLs",
    )


def _show_table(rows: Sequence[Mapping[str, str]]) -> None:
    figures = {name: st.column_config.TextColumn(alignment="right") for name in list(rows[0])[1:]}
    st.dataframe(rows, column_config=figures, height="content", row_height=31)
