"""Uploads that don't replace the graph by themselves: a doubtful reading, and a list of URLs."""

import streamlit as st

from crawlviz.crawl.missed import missed
from crawlviz.crawl.run import Run
from crawlviz.crawl.settings import Settings
from crawlviz.dashboard.pages.sizing.measuring import measure_alone, show_measurement
from crawlviz.dashboard.widgets import show_error
from crawlviz.dashboard.workspace import Workspace
from crawlviz.formats import csv_bytes
from crawlviz.messages import say
from crawlviz.methods import METHODS
from crawlviz.sizing.measure.urls import listed_urls

_ROWS_SHOWN = 10_000  # The download has them all.


def show_upload_choices(workspace: Workspace, run: Run) -> None:
    upload = workspace.upload
    if upload and (reading := upload.doubtful):
        show_error("\n".join([say("upload.ask"), *reading.doubts]), "doubt")
        with st.container(horizontal=True):
            st.button(
                say("upload.keep"),
                type="primary",
                width="stretch",
                on_click=setattr,
                args=(workspace, "upload", None),
            )
            st.button(
                say("upload.open"), width="stretch", on_click=workspace.open_reading, args=(upload, reading)
            )
    elif upload and upload.urls:
        st.text(upload.description)
        if st.button(say("upload.measure"), width="stretch"):
            st.dialog(say("upload.measure"), width="large")(_measure)(upload.urls, [])
        if st.button(say("upload.missed"), width="stretch"):
            st.dialog(say("upload.missed"), width="medium")(_show_missed)(run, upload.urls)


def _measure(urls: list[str], began: list[bool]) -> None:
    if began:  # Only "Stop measuring" runs the dialog again.
        st.rerun()
    began.append(True)
    stream = listed_urls(urls)
    st.text(say("upload.measured", distinct=stream.distinct, checks=stream.checks))
    if measurement := measure_alone(stream, list(METHODS), Settings().sizes(stream.distinct)):
        show_measurement(measurement)


def _show_missed(run: Run, urls: list[str]) -> None:
    rows = [(url, say(f"missed_cause.{cause}")) for url, cause in missed(run, urls).items()]
    st.text(say("missed.summary", missed=len(rows), listed=len(set(urls))))
    if rows:
        headings = say("missed.url"), say("missed.cause")
        st.dataframe([dict(zip(headings, row, strict=True)) for row in rows[:_ROWS_SHOWN]])
        data = csv_bytes([headings, *rows])
        st.download_button(say("missed.download"), data, "missed.csv", "text/csv", on_click="ignore")
