"""Slow work on the Compare page: done once, with a progress bar, and only on request if it is long."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from crawlviz.crawl.run import Progress, Run
from crawlviz.crawl.sweeps.trials import Trials
from crawlviz.dashboard.widgets import progress_in
from crawlviz.dashboard.workspace import current_workspace
from crawlviz.messages import say

T = TypeVar("T")


def crawl_of(run: Run) -> tuple[object, ...]:
    """All that a sweep depends on. It sets its own sizes and seeds, so changing those keeps its result."""
    settings = run.settings
    return run.graph.pages, run.start, settings.order, settings.check_at, settings.max_fetches


def trials_of(run: Run) -> Trials:
    return current_workspace().remember(
        "compare-trials", crawl_of(run), lambda: Trials(run.graph.pages, run.start, run.settings)
    )


def worked_out(
    name: str, inputs: object, work: Callable[[Progress], T], is_long: bool, button: str
) -> T | None:
    """The result of `work`. If it is long, None until the user has pressed `button` for these `inputs`."""
    workspace = current_workspace()
    results: list[T] = workspace.remember(f"compare-{name}", inputs, list)
    slot = st.empty()
    if not results:
        if is_long:
            with slot.container():
                st.caption(say("compare.takes_long"))
                if not st.button(button):
                    return None
        with progress_in(slot) as progress:
            results.append(work(progress))
    return results[0]
