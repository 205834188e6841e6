"""Starting Streamlit's server, and the words that `crawlviz ui` hands on to the dashboard."""

import argparse
from functools import cache
from pathlib import Path

from streamlit.web import cli

from crawlviz.crawl.settings import Settings
from crawlviz.methods.own import load_method_files
from crawlviz.rules import UrlRules


def serve(words: list[str]) -> None:
    """Do what `streamlit` followed by these words would do, with this Python's Streamlit."""
    cli.main(words, prog_name="streamlit", standalone_mode=False)


def named_graph() -> Path | None:
    return next(map(Path, _arguments()[1]), None)


def named_rules() -> str:
    path = _arguments()[0].rules
    return UrlRules.read(path).as_toml() if path else ""


@cache
def default_settings() -> Settings:
    """With the operator's own methods. The command line is the only way in for code: no upload is ever run."""
    return Settings(own_methods=load_method_files(_arguments()[0].method_file))


def _arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--method-file", action="append", default=[], type=Path)
    parser.add_argument("--rules", type=Path)
    return parser.parse_known_args()
