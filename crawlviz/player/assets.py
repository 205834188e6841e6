"""The player's code, gathered into one script that asks no server for anything."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

from crawlviz.messages.languages import LANGUAGES, catalogue_of

WEB = Path(__file__).parent / "web"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _as_json(data: object) -> str:
    """JSON that is safe inside a script element."""
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")


@cache
def bundle() -> str:
    """A script that defines `loadModule(name)` over the files of `web/` and pyvis's vis-network."""
    sources = {path.relative_to(WEB).as_posix(): _read(path) for path in sorted(WEB.rglob("*.js"))}
    sources["vis-network.js"] = (files("pyvis") / "lib/vis-9.1.2/vis-network.min.js").read_text("utf-8")
    styles = "".join(map(_read, sorted(WEB.rglob("*.css"))))
    sources["styles.js"] = f"export default {_as_json(styles)};"
    sources["words/catalogues.js"] = (
        f"export default {_as_json({code: catalogue_of(code) for code in LANGUAGES})};"
    )
    return f"const SOURCES = {_as_json(sources)};\n{sources['loader.js']}"
