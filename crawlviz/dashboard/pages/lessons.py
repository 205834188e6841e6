"""The menu of lessons."""

from dataclasses import replace

import streamlit as st

from crawlviz.dashboard.pages.play import play_page
from crawlviz.dashboard.project import Project
from crawlviz.dashboard.widgets import show_error
from crawlviz.dashboard.workspace import current_workspace
from crawlviz.errors import InputError
from crawlviz.lessons import Lesson, builtin_lessons, read_lesson
from crawlviz.messages import say


def lessons_page() -> st.Page:
    return st.Page(show_lessons, title=say("lessons.title"), url_path="lessons")


def show_lessons() -> None:
    st.subheader(say("lessons.title"), anchor=False)
    st.caption(say("lessons.about"))
    lessons = list(builtin_lessons().values())
    half = (len(lessons) + 1) // 2
    columns = st.columns(2)
    for index, lesson in enumerate(lessons):
        with columns[index // half].container(border=True, gap=None, key=f"lesson-{index}"):
            if st.button(f"**{index + 1}\\. {lesson.title}**", type="tertiary"):
                _open(lesson)
            st.text(lesson.summary)
    with st.expander(say("lessons.own")):
        st.markdown(say("lessons.own_about"))
        st.download_button(say("lessons.download"), lessons[0].source, "lesson.toml", on_click="ignore")
        if file := st.file_uploader(say("lessons.open"), max_upload_size=1):
            try:
                _open(read_lesson(file.getvalue()))
            except InputError as error:
                show_error(str(error), "lesson")


def _open(lesson: Lesson) -> None:
    current_workspace().apply(replace(Project.open(lesson.graph), lesson=lesson))
    st.switch_page(play_page())
