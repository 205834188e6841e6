"""The frame around every page."""

from pathlib import Path

import streamlit as st

from crawlviz.ui.pages.play import play_page

_HERE = Path(__file__).parent


def show_dashboard() -> None:
    st.set_page_config("crawlviz", str(_HERE / "icon.svg"), layout="wide", initial_sidebar_state=264)
    st.html(_HERE / "dashboard.css")
    st.logo(str(_HERE / "logo.svg"), icon_image=str(_HERE / "icon.svg"), size="large")
    st.navigation([play_page()], position="top").run()
