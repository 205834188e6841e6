"""The menu of lessons."""

from dataclasses import replace

import streamlit as st

from crawlviz.dashboard.pages.play import play_page
from crawlviz.dashboard.project import Project
from crawlviz.dashboard.widgets import show_error
from crawlviz.dashboard.workspace import current_workspace
from crawlviz.errors import InputError
from crawlviz.lessons import Lesson, builtin_lessons, read_lesson


def lessons_page() -> st.Page:
    return st.Page(show_lessons, title="Lessons", url_path="lessons")


def show_lessons() -> None:
    st.subheader("Lessons", anchor=False)
    st.caption(
        "Each opens a graph with a question for the class, stops at the steps that matter, and hides its answer."
    )
    lessons = list(builtin_lessons().values())
    half = (len(lessons) + 1) // 2
    columns = st.columns(2)
    for index, lesson in enumerate(lessons):
        with columns[index // half].container(border=True, gap=None, key=f"lesson-{index}"):
            if st.button(f"**{index + 1}\\. {lesson.title}**", type="tertiary"):
                _open(lesson)
            st.text(lesson.summary)
    with st.expander("Write your own"):
        st.markdown("A lesson is a TOML file. Start from one of these; `docs/lessons.md` explains each key.")
        st.download_button("Download lesson 1", lessons[0].source, "lesson.toml", on_click="ignore")
        if file := st.file_uploader("Open a lesson file", max_upload_size=1):
            try:
                _open(read_lesson(file.getvalue()))
            except InputError as error:
                show_error(str(error), "lesson")


def _open(lesson: Lesson) -> None:
    current_workspace().apply(replace(Project.open(lesson.graph), lesson=lesson))
    st.switch_page(play_page())
