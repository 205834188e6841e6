"""Capture a real site, and play its graph."""

import os
from pathlib import Path

import streamlit as st

from crawlviz.dashboard import storage
from crawlviz.dashboard.keeping import store
from crawlviz.dashboard.pages.play import play_page
from crawlviz.dashboard.project import Project
from crawlviz.dashboard.widgets import kept, progress_in, show_error
from crawlviz.dashboard.workspace import current_workspace
from crawlviz.errors import InputError
from crawlviz.live.capture.limits import Limits
from crawlviz.live.capture.report import Report
from crawlviz.live.capture.shelf import KEPT, Shelf
from crawlviz.live.capture.urls import is_loopback, start_url
from crawlviz.messages import say

_MAX_PAGES = 5_000  # Visitors share a server.


def capture_page() -> st.Page:
    return st.Page(show_capture, title=say("capture_page.title"), url_path="capture")


def capture_allowed() -> bool:
    """A stranger who could capture could reach whatever this server can. No address means every interface."""
    address = st.get_option("server.address") or ""
    return os.environ.get("CRAWLVIZ_ALLOW_CAPTURE") == "1" or is_loopback(address)


def capture_folder() -> Path:
    """Where this visitor's captures are kept. All their tabs share it."""
    workspace = current_workspace()
    folder = workspace.stored.folder.with_name("captures")
    if not folder.exists() and workspace.inputs.pop("has_captures", False):
        st.warning(say("kept.captures_gone", days=storage.DAYS_KEPT))
    storage.use(folder)
    return folder


def show_capture() -> None:
    st.subheader(say("capture_page.title"), anchor=False)
    if not capture_allowed():  # Asked on every run, so no message from a browser gets past it.
        st.info(say("capture_page.off"))
        return
    st.caption(say("capture_page.about", kept=KEPT))
    try:
        with st.container():
            shelf = Shelf(capture_folder())
    except OSError:
        st.error(say("kept.no_captures"))
        return
    typed, limits, pressed = _ask()
    # All made now, so that an old error or report goes while the crawl runs.
    refusal, status, result = st.empty(), st.empty(), st.empty()
    try:
        with status.container():
            if pressed:
                url = start_url(typed)
                _run(shelf, _unfinished(shelf, url, limits), url, limits)
            elif again := st.session_state.pop("capture_again", None):
                number, url, retry_failed = again
                _run(shelf, number, url, limits, retry_failed)
    except InputError as error:
        with refusal:
            show_error(str(error), "capture")
    status.empty()
    reports = shelf.reports()
    current_workspace().inputs["has_captures"] = bool(reports)
    if reports:
        with result.container(border=True):
            number = _choose(reports)
            _show_report(shelf, number, reports[number], limits)


def _ask() -> tuple[str, Limits, bool]:
    for key, opening in (("site_url", ""), ("site_pages", Limits.max_pages), ("site_delay", Limits.delay)):
        kept(key, opening)
    with st.form("capture", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(say("capture_page.start"), placeholder="https://example.com/", key="site_url")
        pages = st.number_input(say("capture_page.most"), 1, _MAX_PAGES, step=50, key="site_pages", width=160)
        delay = st.number_input(say("capture_page.delay"), 0.0, 60.0, step=0.25, key="site_delay", width=190)
        pressed = st.form_submit_button(say("capture_page.capture"), type="primary")
    return typed, Limits(int(pages), float(delay)), pressed


def _unfinished(shelf: Shelf, url: str, limits: Limits) -> int | None:
    """The number of the latest capture of `url`, if that has more to do."""
    for number, report in shelf.reports().items():
        if report.typed == url:
            return number if _can_go_on(report, limits) else None
    return None


def _can_go_on(report: Report, limits: Limits) -> bool:
    return report.graph.unrequested > 0 and report.requested < limits.max_pages


def _run(shelf: Shelf, number: int | None, url: str, limits: Limits, retry_failed: bool = False) -> None:
    from crawlviz.live.capture.crawler import capture  # Most visitors never need its libraries.

    store(current_workspace())  # A capture is long, and resuming it after a restart needs the form.
    storage.make_room(capture_folder())
    st.session_state.setdefault("capture_runs", [None]).append(number)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bar = st.container().empty()
        # Any click makes Streamlit end this run at its next progress update, and so does closing the tab.
        st.button(say("capture_page.stop"))
    with shelf.store_for(number) as file, progress_in(bar) as progress:
        capture(url, file, limits, progress, retry_failed)


def _choose(reports: dict[int, Report]) -> int:
    newest = max(reports)
    if len(reports) == 1:
        st.text(reports[newest].typed)
        return newest
    labels = {
        number: say("capture_page.numbered", number=number, url=each.typed)
        for number, each in reports.items()
    }
    runs = st.session_state.setdefault("capture_runs", [None])
    index = list(reports).index(runs[-1] if runs[-1] in reports else newest)
    key = f"capture_shown_{len(runs)}"  # New at each run, or "Stop capture" would send the old choice back.
    return st.selectbox(say("capture_page.kept"), labels, index, labels.__getitem__, key=key)


def _show_report(shelf: Shelf, number: int, report: Report, limits: Limits) -> None:
    def go_on(retry_failed: bool) -> None:
        st.session_state.capture_again = number, report.typed, retry_failed

    st.text("\n".join(report.summary()))
    if report.graph.unrequested and not _can_go_on(report, limits):
        st.caption(say("capture_page.at_limit"))
    with st.container(horizontal=True):
        if st.button(say("capture_page.play"), type="primary"):
            current_workspace().apply(Project.open(report.graph, notes=report.summary()))
            st.switch_page(play_page())
        if _can_go_on(report, limits):
            st.button(say("capture_page.resume"), on_click=go_on, args=[False])
        if report.failures:
            st.button(say("capture_page.retry"), on_click=go_on, args=[True])
        st.button(say("capture_page.discard"), on_click=shelf.discard, args=[number])
    if report.failures:
        urls, why = say("capture_page.failed_url"), say("capture_page.why")
        failures = {urls: list(report.failures), why: list(report.failures.values())}
        st.dataframe(failures, hide_index=True, height=250 if len(report.failures) > 6 else "auto")
