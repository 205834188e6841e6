"""Measure it: run generated URLs through the real methods, within what one visitor may take of the server."""

import threading
from collections.abc import Sequence

import streamlit as st

from crawlviz.dashboard.widgets import progress_in
from crawlviz.methods import METHODS, Sizes
from crawlviz.methods.stores.fingerprints import MD5_BITS
from crawlviz.sizing.measure import COLUMNS, SPEED_NOTE, Measured, Measurement, NotRun, measure
from crawlviz.sizing.measure_limits import Limits, machine_limits
from crawlviz.sizing.measure_urls import GENERATED_LENGTH, generated_urls
from crawlviz.units import plural

MAX_URLS = 100_000_000
MAX_URL_LENGTH = 2_000
_MOST = Limits(memory_bytes=500e6, disk_bytes=500e6, seconds=180)
_SHARE_OF_MACHINE = 0.25
_server_busy = threading.Lock()  # One for all visitors: a module is imported once.


def show_measuring(urls: int, url_length: int, sizes: Sizes) -> None:
    allowed = urls <= MAX_URLS and url_length <= MAX_URL_LENGTH
    with st.container(horizontal=True, vertical_alignment="center"):
        names = st.pills(
            "Methods to measure",
            list(METHODS),
            default=list(METHODS),
            selection_mode="multi",
            format_func=lambda name: METHODS[name].title,
            label_visibility="collapsed",
            key="measured-methods",
        )
        pressed = st.button(
            f"Measure {plural(urls, 'URL')}", type="primary", disabled=not (allowed and names)
        )

    inputs = urls, url_length, sizes
    if not allowed:
        st.info(f"The dashboard measures up to {MAX_URLS:,} URLs of up to {MAX_URL_LENGTH:,} characters.")
    elif pressed and (measurement := _measure_alone(urls, url_length, sizes, names)):
        st.session_state.measurement = inputs, measurement
    measured_inputs, kept = st.session_state.get("measurement", (None, None))
    if measured_inputs == inputs:
        _show_table(kept)
    elif allowed:
        st.caption(
            "Runs generated URLs through the real methods, and puts the results beside the projections."
        )
    st.caption(
        "Visitors share this server. The command may use the whole of your machine, "
        f"with URLs of {GENERATED_LENGTH} characters, or with your own: `--from FILE` in place of `--urls`."
    )
    st.code(_command(urls, sizes, names), language=None, wrap_lines=True)


def _measure_alone(urls: int, url_length: int, sizes: Sizes, names: Sequence[str]) -> Measurement | None:
    if not _server_busy.acquire(blocking=False):
        st.warning("Another measurement is running on this server. Try again in a minute.")
        return None
    try:
        stop = st.empty()
        stop.button("Stop measuring")  # Any click starts the page again, which ends this run.
        with progress_in(st.empty()) as progress:
            measurement = measure(generated_urls(urls, url_length), names, sizes, _limits(), progress)
        stop.empty()
        return measurement
    finally:
        _server_busy.release()


def _limits() -> Limits:
    machine = machine_limits()
    return Limits(
        min(_MOST.memory_bytes, _SHARE_OF_MACHINE * machine.memory_bytes),
        min(_MOST.disk_bytes, _SHARE_OF_MACHINE * machine.disk_bytes),
        _MOST.seconds,
    )


def _show_table(measurement: Measurement) -> None:
    results = {METHODS[name].title: result for name, result in measurement.methods.items()}
    rows = [
        {"Method": title, **dict(zip(COLUMNS, result.cells(measurement.checks), strict=True))}
        for title, result in results.items()
        if isinstance(result, Measured)
    ]
    if rows:
        columns = {name: st.column_config.TextColumn(alignment="right") for name in COLUMNS}
        st.dataframe(rows, column_config=columns, height="content", row_height=31)
    notes = [
        f"**{title}** was not run: {result.not_run}."
        for title, result in results.items()
        if isinstance(result, NotRun)
    ]
    st.caption("  \n".join([*notes, SPEED_NOTE]))


def _command(urls: int, sizes: Sizes, names: Sequence[str]) -> str:
    words = [f"crawlviz measure --urls {urls}"]
    if len(names) < len(METHODS):
        words += [f"--method {name}" for name in names]
    words.append(f"--bitmap-bits {sizes.bitmap_bits}")
    words.append(f"--bloom-bits {sizes.bloom_bits} --bloom-hashes {sizes.bloom_hashes}")
    if sizes.md5_bits != MD5_BITS:
        words.append(f"--md5-bits {sizes.md5_bits}")
    if sizes.hash_seed:
        words.append(f"--hash-seed {sizes.hash_seed}")
    return " ".join(words)
