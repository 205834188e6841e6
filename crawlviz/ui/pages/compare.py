"""The Compare page: every method on the current graph."""

import streamlit as st


def compare_page() -> st.Page:
    return st.Page(show_compare, title="Compare", url_path="compare")


def show_compare() -> None:
    st.subheader("Compare")
