"""Choosing a writer by extension."""

from collections.abc import Callable, Mapping
from pathlib import Path

from crawlviz.errors import InputError
from crawlviz.files import save_bytes
from crawlviz.formats import project_json
from crawlviz.formats.networks import NETWORK_WRITERS
from crawlviz.formats.tables import writing
from crawlviz.graph.model import LinkGraph

WRITERS: Mapping[str, Callable[[LinkGraph], bytes]] = {
    ".json": project_json.write,
    ".csv": writing.write_csv,
    ".tsv": writing.write_tsv,
    **NETWORK_WRITERS,
}


def write_bytes(graph: LinkGraph, extension: str) -> bytes:
    writer = WRITERS.get(extension.lower())
    if writer is None:
        kind = f"{extension!r} files" if extension else "a file without an extension"
        raise InputError(f"Can't write {kind}. Use one of {', '.join(WRITERS)}.")
    return writer(graph)


def write_file(graph: LinkGraph, path: Path) -> None:
    """Write in the format of the path's extension."""
    save_bytes(path, write_bytes(graph, path.suffix))
