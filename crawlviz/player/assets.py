"""The player's code, gathered into one script that asks no server for anything."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

WEB = Path(__file__).parent / "web"


def read_web(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def as_json(data: object) -> str:
    """JSON that is safe inside a script element."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


@cache
def bundle() -> str:
    """A script that defines `loadModule(name)` over the files of `web/` and pyvis's vis-network."""
    sources = {path.name: read_web(path.name) for path in sorted(WEB.glob("*.js"))}
    sources["vis-network.js"] = (files("pyvis") / "lib/vis-9.1.2/vis-network.min.js").read_text("utf-8")
    styles = "".join(read_web(path.name) for path in sorted(WEB.glob("*.css")))
    sources["styles.js"] = f"export default {as_json(styles)};"
    return f"const SOURCES = {as_json(sources)};\n{sources['loader.js']}"
