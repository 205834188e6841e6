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
from crawlviz.live.capture_report import Report, read_report
from crawlviz.live.limits import Limits
from crawlviz.live.urls import is_loopback, start_url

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
    return st.Page(show_capture, title="Capture a site", url_path="capture")


def capture_allowed() -> bool:
    """A stranger who could capture could reach whatever this server can. No address means every interface."""
    return os.environ.get("CRAWLVIZ_ALLOW_CAPTURE") == "1" or is_loopback(
        st.get_option("server.address") or ""
    )


def show_capture() -> None:
    st.subheader("Capture a site", anchor=False)
    if not capture_allowed():  # Asked on every run, so no message from a browser gets past it.
        st.info(
            "Capture is off, because other machines can reach this dashboard and could use it to look into "
            "its network. Run `crawlviz capture` on your own machine and upload the graph. "
            "The operator can turn capture on with `CRAWLVIZ_ALLOW_CAPTURE=1`."
        )
        return
    st.caption(
        "Crawls from one page, stays on its site and obeys robots.txt. Progress lasts as long as this tab; "
        "`crawlviz capture` keeps it in a file."
    )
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
        st.session_state.setdefault(f"capture_{key}", value)
    with st.form("capture", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("Start page", placeholder="https://example.com/", key="capture_url")
        pages = st.number_input("Most pages", 1, _MAX_PAGES, step=50, key="capture_pages", width=160)
        delay = st.number_input(
            "Seconds between requests", 0.0, 60.0, step=0.25, key="capture_delay", width=190
        )
        pressed = st.form_submit_button("Capture", type="primary") or st.session_state.get("capture_resume")
    limits = Limits(int(pages), float(delay))
    st.session_state.capture_form = typed, limits
    if st.session_state.get("capture_resume") and "capture_job" in st.session_state:
        typed = st.session_state.capture_job.url
    return typed, limits, bool(pressed)


def _job_for(url: str) -> _Job:
    job: _Job | None = st.session_state.get("capture_job")
    if job is None or job.url != url:
        job = st.session_state.capture_job = _Job(url)
    return job


def _run(job: _Job, limits: Limits) -> None:
    from crawlviz.live.capture import capture  # Most visitors never need the HTTP and HTML libraries.

    with st.container(horizontal=True, vertical_alignment="bottom"):
        bar = st.container().empty()
        # Any click makes Streamlit end this run at its next progress update, and so does closing the tab.
        st.button("Stop capture")
    with progress_in(bar) as progress:
        capture(job.url, job.store, limits, progress)


def _show_report(job: _Job, report: Report, limits: Limits) -> None:
    with st.container(border=True):
        st.text("\n".join([job.url, *report.summary()]))
        at_limit = report.requested >= limits.max_pages
        if report.unfetched and at_limit:
            st.caption("The page limit is reached. Raise it and press Capture to go on from here.")
        with st.container(horizontal=True):
            if st.button("Play this graph", type="primary"):
                current_workspace().apply(Project.open(report.graph, notes=report.summary()))
                st.switch_page(play_page())
            if report.unfetched and not at_limit:
                st.button("Resume", key="capture_resume")
            st.button("Discard", on_click=lambda: st.session_state.pop("capture_job", None))
        if report.failures:
            failures = {"Failed URL": list(report.failures), "Why": list(report.failures.values())}
            st.dataframe(failures, hide_index=True)
