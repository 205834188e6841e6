"""Share links. People keep these, so every version must open in every later release.

The `run` parameter is a version, a dot, and zlib-packed JSON in URL-safe base64. The JSON holds `graph`,
in the project's own file format, or else `sample`, `start` and `settings`. It may name a built-in `lesson`.
"""

import base64
import json
import zlib
from dataclasses import replace

from crawlviz.dashboard.project import Project, samples
from crawlviz.errors import InputError
from crawlviz.formats import read_bytes, write_bytes
from crawlviz.graph.model import known_pages
from crawlviz.lessons import builtin_lessons
from crawlviz.messages import say

VERSION = "1"
MAX_CHARACTERS = 6_000  # Common proxies refuse addresses over 8,000.
_MAX_UNPACKED_BYTES = 300_000
_MAX_PAGES_AND_LINKS = 10_000  # More never fit, so they aren't packed to find out.


def share_token(project: Project) -> str | None:
    """The project as a link's `run` parameter, or None if it is too large for a link."""
    graph = project.as_saved()
    shared: dict[str, object]
    if project.sample:
        shared = {"sample": project.sample, "start": graph.start, "settings": graph.settings}
    elif len(graph.pages) + graph.link_count <= _MAX_PAGES_AND_LINKS:
        shared = {"graph": json.loads(write_bytes(graph, ".json"))}
    else:
        return None
    for name, lesson in builtin_lessons().items():
        if lesson is project.lesson:
            shared["lesson"] = name
    text = json.dumps(shared, separators=(",", ":")).encode()
    token = f"{VERSION}.{base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip('=')}"
    return token if len(token) <= MAX_CHARACTERS and len(text) <= _MAX_UNPACKED_BYTES else None


def open_shared(token: str) -> Project:
    version, _, packed = token.partition(".")
    if version != VERSION and version.isdigit():
        raise InputError(say("link.newer", version=version[:9]))
    try:
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), _MAX_UNPACKED_BYTES)
        if version != VERSION or not unpacker.eof:
            raise ValueError
        shared = json.loads(text)
        if "sample" in shared:
            graph = samples()[shared["sample"]]
            project = Project.open(replace(graph, settings=dict(shared["settings"])), shared["sample"])
            project = project.with_start(known_pages(graph.pages, shared["start"]))
        else:
            project = Project.open(read_bytes(json.dumps(shared["graph"]).encode()).graph)
        return replace(project, lesson=builtin_lessons().get(shared.get("lesson")))
    except InputError as error:
        raise InputError(say("link.refused", why=str(error))) from None
    except (ValueError, LookupError, TypeError, RecursionError, zlib.error):
        raise InputError(say("link.damaged")) from None
