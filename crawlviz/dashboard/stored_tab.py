"""A tab's work on disk. It outlasts upgrades, so every version must open in every later release.

`work.json` is small. It names a sample, or a graph beside it in the project's own file format.
"""

import json
import os
import re
import secrets
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from crawlviz.dashboard import storage
from crawlviz.dashboard.launch import default_settings
from crawlviz.dashboard.project import Project, samples
from crawlviz.errors import InputError
from crawlviz.files import save_bytes
from crawlviz.formats import project_json
from crawlviz.graph.model import LinkGraph, known_pages
from crawlviz.lessons import builtin_lessons, read_lesson
from crawlviz.messages import say

VERSION = 1
_disk = threading.Lock()  # Reruns overlap, and a reload must wait for a write that is under way.


class StoredTab:
    """Each session writes under a new id, so two tabs opened at one address can't overwrite each other."""

    def __init__(self, secret: str = "") -> None:
        self.secret = secret or secrets.token_hex(16)
        self.id = secrets.token_hex(8)
        self.findable_id = ""  # For the address: this id once it holds the work, until then the earlier one.
        self._graph: LinkGraph | None = None
        self._graph_file = self._text = ""

    @property
    def folder(self) -> Path:
        return storage.visitor_folder(self.secret) / self.id

    def read(self, earlier_id: str) -> tuple[Project, dict[str, Any], str] | None:
        """This visitor's project and inputs under that id, and what to say about them. None if there are none."""
        if not re.fullmatch("[0-9a-f]{16}", earlier_id):
            return None
        self.findable_id = earlier_id
        with _disk:
            try:
                return self._read(self.folder.with_name(earlier_id))
            except FileNotFoundError:
                return None
            except InputError:
                raise
            except (OSError, ValueError, LookupError, TypeError, AttributeError):
                raise InputError(say("kept.damaged")) from None

    def _read(self, earlier: Path) -> tuple[Project, dict[str, Any], str]:
        work = json.loads((earlier / "work.json").read_bytes())
        if work["version"] > VERSION:
            raise InputError(say("kept.newer", version=work["version"]))
        sample, settings, notice = work["sample"], work["settings"], ""
        file = earlier / work["graph"]
        graph = samples()[sample] if sample else project_json.graph_of(json.loads(file.read_bytes()))
        if "method" in settings and settings["method"] not in default_settings().drivers:
            notice = say("kept.method_gone", method=settings.pop("method"))
        graph = replace(graph, start=known_pages(graph.pages, work["start"]), settings=settings)
        builtin = {lesson.source: lesson for lesson in builtin_lessons().values()}
        lesson = work["lesson"] and (builtin.get(work["lesson"]) or read_lesson(work["lesson"].encode()))
        project = replace(
            Project.open(graph, sample, work["notes"]), lesson=lesson, identity=work["identity"]
        )
        if not sample:
            self._graph, self._graph_file = replace(project.graph, start=()), file.name
            with suppress(OSError):  # Without hard links, `write` makes a copy.
                storage.use(self.folder)
                os.link(file, self.folder / file.name)
        return project, dict(work["inputs"]), notice

    def write(self, project: Project, inputs: dict[str, Any]) -> None:
        """Write whatever has changed, or has been deleted. If that fails, the earlier work is still whole."""
        with _disk:
            graph = None if project.sample else replace(project.graph, start=())
            if graph != self._graph:
                self._graph, self._graph_file = graph, f"graph-{secrets.token_hex(4)}.json" if graph else ""
            work = {
                "version": VERSION,
                "identity": project.identity,
                "sample": project.sample,
                "graph": self._graph_file,
                "start": project.graph.start,
                "settings": project.settings.changed_from_default(),
                "notes": project.notes,
                "lesson": project.lesson and project.lesson.source,
                "inputs": inputs,
            }
            text, folder = json.dumps(work), self.folder
            storage.use(folder)
            graph_missing = graph and not (folder / self._graph_file).exists()
            work_missing = not (folder / "work.json").exists()
            if graph_missing or work_missing:
                storage.make_room(folder)
            if graph and graph_missing:
                save_bytes(folder / self._graph_file, project_json.write(graph))
            if work_missing or text != self._text:
                save_bytes(folder / "work.json", text.encode())
                self._text, self.findable_id = text, self.id
                for replaced in set(folder.glob("graph-*")) - {folder / self._graph_file}:
                    replaced.unlink()
