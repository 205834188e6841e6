"""Choosing a writer by extension, and saving without risk to the file that is there."""

import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from crawlviz.errors import InputError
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
    save_bytes(write_bytes(graph, path.suffix), path)


def save_bytes(data: bytes, path: Path) -> None:
    """If this fails, an existing file is unchanged."""
    try:
        _replace(Path(os.path.realpath(path)), data)  # A symbolic link stays one.
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from None


def _replace(path: Path, data: bytes) -> None:
    # The draft is in the same folder because a rename is only atomic within one file system.
    draft = path.with_name(f".crawlviz-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            path.open("ab").close()  # A rename alone would overwrite a read-only file.
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
