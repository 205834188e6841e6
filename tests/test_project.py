"""The repository's own rules."""

import ast
import tomllib

from tests.support import ROOT

# A part may import only from the layers before its own.
LAYERS = [
    {"errors", "bundle", "messages"},
    {"units", "files"},
    {"graph", "methods"},
    {"formats", "crawl", "sizing", "live"},
    {"lessons"},
    {"player"},
    {"api", "redis", "scrapy", "dashboard"},
    {"cli"},
    {"__init__", "__main__"},
]


def imports():
    for path in (ROOT / "crawlviz").rglob("*.py"):
        part = path.relative_to(ROOT / "crawlviz").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                yield part, node.module.split(".")
            elif isinstance(node, ast.Import):
                yield from ((part, alias.name.split(".")) for alias in node.names)


def test_imports_run_one_way():
    level = {part: i for i, layer in enumerate(LAYERS) for part in layer}
    inner = {(part, module[1]) for part, module in imports() if module[0] == "crawlviz" and module[1] != part}
    assert {(part, used) for part, used in inner if level[used] >= level[part]} == set()


def test_only_the_dashboard_imports_streamlit_and_only_the_player_pyvis():
    users = {(module[0], part) for part, module in imports() if module[0] in ("streamlit", "pyvis")}
    assert users == {("streamlit", "dashboard"), ("pyvis", "player")}


def test_requirements_are_those_of_the_package_and_pytest():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    required = [line.partition("#")[0].strip() for line in lines if line.partition("#")[0].strip()]
    assert required == project["dependencies"] + ["pytest>=8"]
