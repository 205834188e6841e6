"""Two charts over many hash seeds: pages lost against memory, and false positives against hashes."""

from typing import Any, Literal

import altair as alt
import streamlit as st

from crawlviz.crawl.run import Run
from crawlviz.crawl.sweeps.spreads import (
    MOST_SEEDS,
    USUAL_PERCENT,
    Effort,
    Spread,
    false_positives_by_hashes,
    hash_counts_to_try,
    loss_by_size,
    sizes_to_try,
)
from crawlviz.dashboard.charts import (
    CHART_HEIGHT,
    chart_of,
    count_axis,
    marker_at,
    series_colours,
    show_chart,
)
from crawlviz.dashboard.pages.compare_work import crawl_of, trials_of, worked_out
from crawlviz.messages import format_bytes
from crawlviz.methods import METHODS
from crawlviz.methods.formulas import best_hashes, expected_false_positives
from crawlviz.units import plural

_LOW_PERCENT = 100 - USUAL_PERCENT
_ROWS_BESIDE_CHART = 14
_TOOLTIP = [
    alt.Tooltip("bits:Q", title="Bits", format=","),
    alt.Tooltip("hashes:Q", title="Hashes"),
    alt.Tooltip("mean:Q", title="Mean", format=",.2f"),
    alt.Tooltip("low:Q", title=f"{_LOW_PERCENT}th percentile", format=","),
    alt.Tooltip("high:Q", title=f"{USUAL_PERCENT}th percentile", format=","),
    alt.Tooltip("worst:Q", title="Worst seed", format=","),
]


def show_memory(run: Run) -> None:
    st.markdown("**Pages lost against memory**")
    trials = trials_of(run)
    sizes = sizes_to_try(len(trials.reachable))
    effort = Effort.of(trials, filters=2 * len(sizes))
    losses = worked_out(
        "memory",
        crawl_of(run),
        lambda progress: loss_by_size(trials, sizes, effort.seeds, progress),
        effort.is_long,
        "Measure the losses",
    )
    if losses is None:
        return
    rows = [_row(METHODS[name].title, spread) for name, spreads in losses.items() for spread in spreads]
    ticks = alt.Axis(values=[bits // 8 for bits in sizes], format=",d", grid=False, labelOverlap="greedy")
    x = alt.X("bytes:Q", title="Bytes (log scale)", scale=alt.Scale(type="log", nice=False), axis=ticks)
    layers = _mean_and_band(rows, x, "Pages lost", {METHODS[name].title: name for name in losses})
    if sizes[0] <= run.sizes.bloom_bits <= sizes[-1]:
        layers.append(marker_at("bytes", run.sizes.bloom_bits / 8, "Bloom now"))
    show_chart(*layers, description="Pages lost against memory, for a bitmap and a Bloom filter")
    st.caption(
        f"{_how_measured(effort)} Each seed is a whole crawl that the method drives, and Bloom has the best k "
        f"for each size. The set loses nothing, and took {format_bytes(run.watches['set'].total.bytes)}."
    )


def show_hashes(run: Run) -> None:
    trials = trials_of(run)
    bits, current, urls = run.sizes.bloom_bits, run.sizes.bloom_hashes, len(trials.checked)
    st.markdown(f"**False positives against k**, as {plural(urls, 'URL')} fill {plural(bits, 'bit')}")
    hash_counts = hash_counts_to_try(bits, urls, current)
    # With no crawl to follow, several of these cost as much as one trial of a loss.
    effort = Effort.of(trials, filters=len(hash_counts) // 2)
    spreads = worked_out(
        "hashes",
        (crawl_of(run), bits, hash_counts),
        lambda progress: false_positives_by_hashes(trials, bits, hash_counts, effort.seeds, progress),
        effort.is_long,
        "Measure the false positives",
    )
    if spreads is None:
        return
    measured, projected = "Measured", "Projected by the formula"
    colours = {measured: "bloom", projected: "other"}
    formula = {hashes: expected_false_positives(urls, bits, hashes) for hashes in hash_counts}
    ticks = alt.Axis(values=list(hash_counts), format="d", grid=False)
    x = alt.X("hashes:Q", title="Hashes, k", scale=alt.Scale(zero=False, nice=False), axis=ticks)
    formula_line = (
        chart_of([{"series": projected, "hashes": k, "mean": mean} for k, mean in formula.items()])
        .mark_line(strokeDash=[6, 4])
        .encode(x=x, y="mean:Q", color=series_colours(colours))
    )
    chart, table = st.columns([2, 1], gap="large")
    with chart:
        show_chart(
            *_mean_and_band([_row(measured, spread) for spread in spreads], x, "False positives", colours),
            formula_line,
            marker_at("hashes", current, "now"),
            description="False positives against the number of hashes, measured and projected",
        )
    figures = [
        {"k": spread.hashes, "Measured mean": spread.mean, "Projected": formula[spread.hashes]}
        for spread in spreads
    ]
    decimals = dict.fromkeys(("Measured mean", "Projected"), st.column_config.NumberColumn(format="%.2f"))
    height: int | Literal["content"] = "content" if len(figures) <= _ROWS_BESIDE_CHART else CHART_HEIGHT
    table.dataframe(figures, column_config=decimals, height=height, row_height=28)
    st.caption(
        f"{_how_measured(effort)} The filter watches an exact crawl. The formula adds up each URL's chance of "
        "a false positive while the filter fills. More hashes test more bits, but fill the filter sooner: "
        f"k = {min(formula, key=formula.__getitem__)} is projected to err least over the whole crawl, and the "
        f"usual rule, made for a full filter, gives k = {best_hashes(bits, urls)}."
    )


def _row(series: str, spread: Spread) -> dict[str, Any]:
    return {
        "series": series,
        "bits": spread.bits,
        "bytes": spread.bits / 8,
        "hashes": spread.hashes,
        "mean": spread.mean,
        "low": spread.percentile(_LOW_PERCENT),
        "high": spread.percentile(USUAL_PERCENT),
        "worst": max(spread.counts),
    }


def _mean_and_band(rows: list[dict[str, Any]], x: alt.X, title: str, colours: dict[str, str]) -> list[Any]:
    base = chart_of(rows).encode(x=x, color=series_colours(colours))
    most = max(row["high"] for row in rows)
    means = base.encode(y=count_axis("mean", title, most))
    return [
        base.mark_area(opacity=0.18).encode(y=count_axis("low", title, most), y2="high:Q"),
        means.mark_line(),
        means.mark_point(filled=True, size=70, opacity=1).encode(tooltip=_TOOLTIP),
    ]


def _how_measured(effort: Effort) -> str:
    fewer = f" (not {MOST_SEEDS}, as the graph is large)" if effort.seeds < MOST_SEEDS else ""
    return (
        f"**Measured** over {effort.seeds} hash seeds{fewer}: dots are means, and a band runs from the "
        f"{_LOW_PERCENT}th to the {USUAL_PERCENT}th percentile."
    )
