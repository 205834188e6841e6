"""All the methods in one table, and the pages that each would lose."""

from statistics import fmean

import streamlit as st

from crawlviz.crawl.run import Run
from crawlviz.formats import csv_bytes
from crawlviz.messages import format_bytes
from crawlviz.methods import METHODS
from crawlviz.units import plural

_LOST_PAGES_SHOWN = 1_000
_LOST_COLUMNS = ("method", "page", "lost as", "behind")
_MEASURED_COLUMNS = {
    "Memory": "The bytes really used: in memory, or on disk for the text file and SQLite.",
    "Textbook": "The bytes that a textbook counts: the URLs, fingerprints or bits alone.",
    "Work per check": "The mean over the recorded checks, repeats included.",
    "Collisions": "URLs that found a bit, bucket or fingerprint of theirs taken by another URL.",
    "False positives": "New URLs taken for seen, among the checks of this run.",
    "Lost if it drove": "False positives and the pages cut off behind them, in a crawl that it drives.",
}
_FACT_COLUMNS = {
    "Survives restart": "Whether what it keeps is on disk. The others would have to be saved and loaded.",
    "Workers share it": "Whether other processes can use it. A set or bit array needs a server such as Redis.",
}


def show_methods(run: Run) -> None:
    columns = {
        name: st.column_config.TextColumn(help=meaning, alignment="right")
        for name, meaning in (_MEASURED_COLUMNS | _FACT_COLUMNS).items()
    }
    rows = [_method_row(run, name) for name in METHODS]
    st.dataframe(rows, column_config=columns, height="content", row_height=31)
    recorded = len(run.watches["set"].work)
    notes = [
        "Every figure is **measured** on this graph, with this one hash seed.",
        f"Work is the mean of the {plural(recorded, 'check')} recorded.",
        *(f"{METHODS[name].title} was not run: {why}." for name, why in run.not_run.items()),
    ]
    st.caption(" ".join(notes))
    _show_lost_pages(run)


def lost_pages(run: Run) -> list[tuple[str, str, str, str]]:
    """A row for each page that a method would lose if it drove, with the page that it lies behind."""
    rows = []
    for name, loss in run.losses.items():
        rows += [(name, page, "false positive", "") for page in loss.false_positives]
        rows += [(name, page, "cut off", cause) for page, cause in loss.cut_off.items()]
    return rows


def _method_row(run: Run, name: str) -> dict[str, str]:
    kind = METHODS[name]
    figures = ["not run"] * len(_MEASURED_COLUMNS)
    if watch := run.watches.get(name):
        figures = [
            format_bytes(watch.total.bytes),
            format_bytes(watch.total.payload_bytes),
            f"{fmean(watch.work or [0]):,.1f} {kind.work_unit}",
            f"{watch.total.collisions:,}",
            f"{watch.total.false_positives:,}",
            f"{len(run.losses[name]):,}",
        ]
    facts = ["yes" if kind.survives_restart else "no", kind.sharing]
    return {
        "Method": kind.title + (" (driving)" if name == run.settings.method else ""),
        **dict(zip([*_MEASURED_COLUMNS, *_FACT_COLUMNS], figures + facts, strict=True)),
    }


def _show_lost_pages(run: Run) -> None:
    losers = [name for name, loss in run.losses.items() if loss]
    if not losers:
        st.markdown("No method would lose a page with these settings.")
        return
    rows = lost_pages(run)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Pages lost, if it drove**", width="content")
        method = st.segmented_control(
            "Method",
            losers,
            default=run.settings.method if run.settings.method in losers else losers[-1],
            format_func=lambda name: f"{METHODS[name].title}: {len(run.losses[name]):,}",
            required=True,
            label_visibility="collapsed",
        )
        st.download_button(
            "Download lost pages",
            lambda: csv_bytes([_LOST_COLUMNS, *rows]),
            "lost-pages.csv",
            on_click="ignore",
        )
        shown = [row for row in rows if row[0] == method]
        if len(shown) > _LOST_PAGES_SHOWN:
            st.caption(f"The first {_LOST_PAGES_SHOWN:,} are shown. The download has them all.")
    table = [
        {"Page": page, "Lost as": how, "Behind": cause} for _, page, how, cause in shown[:_LOST_PAGES_SHOWN]
    ]
    st.dataframe(table, height=160 if len(table) > 4 else "content", row_height=31)
