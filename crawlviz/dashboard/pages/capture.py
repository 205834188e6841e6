"""Capture a real site, and play its graph."""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from crawlviz.dashboard.pages.play import play_page
from crawlviz.dashboard.project import Project
from crawlviz.dashboard.widgets import progress_in, show_error
from crawlviz.dashboard.workspace import current_workspace
from crawlviz.errors import InputError
from crawlviz.live.capture.limits import Limits
from crawlviz.live.capture.report import Report, read_report
from crawlviz.live.capture.urls import is_loopback, start_url
from crawlviz.messages import say

_MAX_PAGES = 5_000  # Visitors share a server, and their stores don't outlast them.


@dataclass
class _Job:
    """One visitor's capture. Its folder is deleted when it is replaced, or when their session is dropped."""

    url: str
    folder: tempfile.TemporaryDirectory[str] = field(
        default_factory=lambda: tempfile.TemporaryDirectory(prefix="crawlviz-", ignore_cleanup_errors=True)
    )

    @property
    def store(self) -> Path:
        return Path(self.folder.name, "capture.sqlite")


def capture_page() -> st.Page:
    return st.Page(show_capture, title=say("capture_page.title"), url_path="capture")


def capture_allowed() -> bool:
    """A stranger who could capture could reach whatever this server can. No address means every interface."""
    address = st.get_option("server.address") or ""
    return os.environ.get("CRAWLVIZ_ALLOW_CAPTURE") == "1" or is_loopback(address)


def show_capture() -> None:
    st.subheader(say("capture_page.title"), anchor=False)
    if not capture_allowed():  # Asked on every run, so no message from a browser gets past it.
        st.info(say("capture_page.off"))
        return
    st.caption(say("capture_page.about"))
    typed, limits, pressed = _ask()
    status, result = st.empty(), st.empty()  # Both made now, so that an old report goes while the crawl runs.
    try:
        if pressed:
            with status.container():
                _run(_job_for(start_url(typed)), limits)
        status.empty()
    except InputError as error:
        with status.container():
            show_error(str(error), "capture")
    job: _Job | None = st.session_state.get("capture_job")
    if job and (report := read_report(job.store)):
        with result:
            _show_report(job, report, limits)


def _ask() -> tuple[str, Limits, bool]:
    # Streamlit forgets a widget's value while another page is open.
    typed, limits = st.session_state.get("capture_form", ("", Limits()))
    for key, value in (("url", typed), ("pages", limits.max_pages), ("delay", limits.delay)):
        st.session_state.setdefault(f"site_{key}", value)
    resumed = st.session_state.get("capture_resume")
    with st.form("capture", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(say("capture_page.start"), placeholder="https://example.com/", key="site_url")
        pages = st.number_input(say("capture_page.most"), 1, _MAX_PAGES, step=50, key="site_pages", width=160)
        delay = st.number_input(say("capture_page.delay"), 0.0, 60.0, step=0.25, key="site_delay", width=190)
        pressed = st.form_submit_button(say("capture_page.capture"), type="primary") or resumed
    limits = Limits(int(pages), float(delay))
    st.session_state.capture_form = typed, limits
    if resumed and "capture_job" in st.session_state:
        typed = st.session_state.capture_job.url
    return typed, limits, bool(pressed)


def _job_for(url: str) -> _Job:
    job: _Job | None = st.session_state.get("capture_job")
    if job is None or job.url != url:
        job = st.session_state.capture_job = _Job(url)
    return job


def _run(job: _Job, limits: Limits) -> None:
    from crawlviz.live.capture.crawler import capture  # Most visitors never need its libraries.

    with st.container(horizontal=True, vertical_alignment="bottom"):
        bar = st.container().empty()
        # Any click makes Streamlit end this run at its next progress update, and so does closing the tab.
        st.button(say("capture_page.stop"))
    with progress_in(bar) as progress:
        capture(job.url, job.store, limits, progress)


def _show_report(job: _Job, report: Report, limits: Limits) -> None:
    with st.container(border=True):
        st.text("\n".join([job.url, *report.summary()]))
        at_limit = report.requested >= limits.max_pages
        if report.unfetched and at_limit:
            st.caption(say("capture_page.at_limit"))
        with st.container(horizontal=True):
            if st.button(say("capture_page.play"), type="primary"):
                current_workspace().apply(Project.open(report.graph, notes=report.summary()))
                st.switch_page(play_page())
            if report.unfetched and not at_limit:
                st.button(say("capture_page.resume"), key="capture_resume")
            st.button(say("capture_page.discard"), on_click=lambda: st.session_state.pop("capture_job", None))
        if report.failures:
            urls, why = say("capture_page.failed_url"), say("capture_page.why")
            st.dataframe({urls: list(report.failures), why: list(report.failures.values())}, hide_index=True)
