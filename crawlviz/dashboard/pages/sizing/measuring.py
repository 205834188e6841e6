"""Measure it: run generated URLs through the real methods, within what one visitor may take of the server."""

import threading
from collections.abc import Sequence

import streamlit as st

from crawlviz.dashboard.charts import show_table
from crawlviz.dashboard.widgets import progress_in
from crawlviz.messages import say
from crawlviz.methods import METHODS, Sizes
from crawlviz.sizing.measure import Measurement, NotRun, measure
from crawlviz.sizing.measure.limits import Limits, machine_limits
from crawlviz.sizing.measure.urls import GENERATED_LENGTH, UrlStream, generated_urls
from crawlviz.sizing.plan import Plan

MAX_URLS = 100_000_000
MAX_URL_LENGTH = 2_000
_MOST = Limits(memory_bytes=500e6, disk_bytes=500e6, seconds=180)
_SHARE_OF_MACHINE = 0.25
_server_busy = threading.Lock()  # One for all visitors: a module is imported once.


def show_measuring(plan: Plan) -> None:
    allowed = plan.urls <= MAX_URLS and plan.url_length <= MAX_URL_LENGTH
    with st.container(horizontal=True, vertical_alignment="center"):
        names = st.pills(
            say("measure.choose"),
            list(METHODS),
            default=list(METHODS),
            selection_mode="multi",
            format_func=lambda name: METHODS[name].label(),
            label_visibility="collapsed",
            key="measured-methods",
        )
        pressed = st.button(
            say("measure.start", urls=plan.urls), type="primary", disabled=not (allowed and names)
        )

    inputs = plan.urls, plan.url_length, plan.sizes
    if not allowed:
        st.info(say("measure.most", urls=MAX_URLS, length=MAX_URL_LENGTH))
    elif pressed and (
        measurement := measure_alone(generated_urls(plan.urls, plan.url_length), names, plan.sizes)
    ):
        st.session_state.measurement = inputs, measurement
    measured_inputs, kept = st.session_state.get("measurement", (None, None))
    if measured_inputs == inputs:
        show_measurement(kept)
    elif allowed:
        st.caption(say("measure.about"))
    st.caption(say("measure.command", length=GENERATED_LENGTH))
    methods = [f"--method {name}" for name in names if len(names) < len(METHODS)]
    sizes = f"--bitmap-bits {plan.bits} --bloom-bits {plan.bits} --bloom-hashes {plan.hashes}"
    st.code(" ".join([f"crawlviz measure --urls {plan.urls}", *methods, sizes]), None, wrap_lines=True)


def measure_alone(stream: UrlStream, names: Sequence[str], sizes: Sizes) -> Measurement | None:
    if not _server_busy.acquire(blocking=False):
        st.warning(say("measure.busy"))
        return None
    try:
        stop = st.empty()
        stop.button(say("measure.stop"))  # Any click starts the page again, which ends this run.
        with progress_in(st.empty()) as progress:
            measurement = measure(stream, names, sizes, _limits(), progress)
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


def show_measurement(measurement: Measurement) -> None:
    rows, notes = [], []
    for name, result in measurement.methods.items():
        if isinstance(result, NotRun):
            notes.append(say("measure.why_not_run", method=METHODS[name].label(), why=result.not_run))
        else:
            rows.append([METHODS[name].label(), *result.cells(measurement.checks)])
    if rows:
        figures = "measure.size", "measure.projected_size", "measure.mistakes", "measure.projected_mistakes"
        show_table(list(map(say, ("column.method", *figures, "measure.seconds", "measure.speed"))), rows)
    st.caption("  \n".join([*notes, say("measure.speed_note")]))
