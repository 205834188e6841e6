"""One visitor's work. It lives in their session, so two tabs never see each other's graphs."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import streamlit as st

from crawlviz.crawl.run import Progress, Run, run_crawl
from crawlviz.errors import InputError
from crawlviz.formats import Reading, read_file
from crawlviz.ui.player.replay import RECORDING
from crawlviz.ui.project import Project
from crawlviz.ui.samples import OPENING_SAMPLE, samples


class Workspace:
    def __init__(self) -> None:
        self.project = open_sample(OPENING_SAMPLE)
        self.error = ""  # Why the last change was refused.
        self.handled_requests: set[str] = set()
        self.uploads = 0
        self._last_good = self.project
        self._run: Run | None = None

    def change(self, make: Callable[[Project], Project]) -> None:
        """Replace the project with `make(project)`. If that is refused, keep it and say why."""
        try:
            self.project = make(self.project)
            self.error = ""
        except InputError as error:
            self.error = str(error)

    def run(self, progress: Progress) -> Run:
        """The project's run. A change that turns out not to run is taken back."""
        if self._run is None or self._last_good is not self.project:
            project = self.project
            try:
                self._run = run_crawl(project.graph, project.settings, (), RECORDING, progress)
            except InputError as error:
                self.project, self.error = self._last_good, str(error)
                return self.run(progress)
            self._last_good = project
        return self._run


def current_workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = Workspace()
        for path in map(Path, sys.argv[1:2]):  # From `crawlviz ui GRAPH`.
            st.session_state.workspace.change(lambda _, path=path: open_reading(read_file(path), path.name))
    workspace: Workspace = st.session_state.workspace
    return workspace


def open_sample(name: str) -> Project:
    return Project.open(samples()[name], sample=name)


def open_reading(reading: Reading, file_name: str) -> Project:
    return Project.open(
        replace(reading.graph, title=reading.graph.title or file_name), notes=reading.summary()
    )
