"""Small helpers over Streamlit's widgets."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from crawlviz.crawl.run import Progress
from crawlviz.dashboard.project import Project
from crawlviz.dashboard.workspace import current_workspace

_SECONDS_BETWEEN_UPDATES = 0.1


def bound(name: str, value: object, change: Callable[[Project, Any], Project]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and apply `change` to the project when it is used.

    The project stays the one truth, so a widget follows a change made anywhere else.
    """
    # Each widget's key, and the last value known to be in it. The browser sends every widget's value with
    # every rerun, however old, and Streamlit calls that a change when reruns overlap.
    shown: dict[str, tuple[str, object]] = st.session_state.setdefault("shown_widgets", {})
    key, last = shown.get(name, (name, None))
    if key not in st.session_state or last != value or st.session_state[key] != value:
        key = f"{name}-{secrets.token_hex(4)}"  # A counter would repeat an old key after a restart.
        shown[name] = key, value
        st.session_state[key] = value

    def apply() -> None:
        current_key, last = shown[name]
        if key == current_key and (chosen := st.session_state[key]) != last:
            shown[name] = key, chosen
            current_workspace().change(lambda project: change(project, chosen))

    return {"key": key, "on_change": apply}


def kept(key: str, opening: object) -> str:
    """The key for a widget whose value outlasts other pages, a reload and a restart.

    The value must fit JSON. Give the widget no default of its own: it starts at `opening`.
    """
    inputs = current_workspace().inputs
    inputs[key] = st.session_state.setdefault(key, inputs.get(key, opening))
    return key


def show_error(message: str, key: str) -> None:
    """Show a message that may quote a user's text, which `st.error` would read as Markdown."""
    with st.container(key=f"error-{key}"):
        st.text(message)


@contextmanager
def progress_in(slot: DeltaGenerator) -> Iterator[Progress]:
    """A progress bar. `dashboard.css` holds it back for a moment, so that quick work doesn't flicker."""
    shown_at = 0.0

    def show(done: float, doing: str) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > _SECONDS_BETWEEN_UPDATES:
            shown_at = time.monotonic()
            slot.progress(done, doing)

    yield show
    slot.empty()
