"""Undo and redo."""

from crawlviz.ui.project import Project

MAX_UNDOS = 100
_MAX_PAGES_KEPT = 500_000  # Summed over the versions of large graphs. The latest change can always be undone.


class History:
    def __init__(self, project: Project) -> None:
        self.current = project
        self.past: list[Project] = []
        self.future: list[Project] = []
        self._replaced_future: list[Project] = []

    def record(self, project: Project) -> None:
        self.past.append(self.current)
        self.current, self.future, self._replaced_future = project, [], self.future
        while len(self.past) > MAX_UNDOS or (len(self.past) > 1 and self._pages_kept() > _MAX_PAGES_KEPT):
            del self.past[0]

    def take_back(self) -> bool:
        """Forget the latest change as if it had never been made. False if there is none."""
        if not self.past:
            return False
        self.current, self.future, self._replaced_future = self.past.pop(), self._replaced_future, []
        return True

    def undo(self) -> None:
        if self.past:
            self.future.append(self.current)
            self.current = self.past.pop()

    def redo(self) -> None:
        if self.future:
            self.past.append(self.current)
            self.current = self.future.pop()

    def _pages_kept(self) -> int:
        return sum({id(project.graph.pages): len(project.graph.pages) for project in self.past}.values())
