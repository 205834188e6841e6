"""Find pages that have several URLs, and learn the URL rules that cure it."""

import argparse
import json
import os
from dataclasses import asdict
from pathlib import Path

from crawlviz.cli.flags import add_read_flags, read_options
from crawlviz.cli.terminal import printable
from crawlviz.errors import InputError
from crawlviz.files import save_bytes
from crawlviz.formats import read_file
from crawlviz.messages import say
from crawlviz.rules import UrlRules
from crawlviz.rules.learn import Learned, learn


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("graph", type=Path, metavar="GRAPH", help="a link file; a capture's .json has the best evidence")
    add("--rules", type=Path, metavar="OLD.toml", help="add to these (default: the rules saved in GRAPH)")
    add("-o", "--output", type=Path, metavar="RULES.toml", help="write the rules, with their evidence")
    add("--json", action="store_true", help="print data instead of text")
    add_read_flags(parser)


def execute(arguments: argparse.Namespace) -> int:
    output = arguments.output
    if output and os.path.realpath(output) == os.path.realpath(arguments.graph):
        raise InputError(say("duplicates.not_over_graph"))
    graph = read_file(arguments.graph, read_options(arguments)).graph
    saved = str(graph.settings.get("rules") or "")
    learned = learn(graph, UrlRules.read(arguments.rules) if arguments.rules else UrlRules.parse(saved))
    if output:
        save_bytes(output, learned.rules.as_toml().encode())
    if arguments.json:
        print(json.dumps(_as_data(learned)))
        return 0
    print(*learned.outcome.sentences(), sep="\n")
    if graph.unrequested:
        print(say("duplicates.stopped_early"))
    if not learned.findings:
        print(say("duplicates.nothing_found"))
    for each in learned.findings:
        title = "duplicates.row_on" if each.rule.on else "duplicates.row_off"
        print("\n" + printable(say(title, verdict=each.label, rule=each.rule.in_words())))
        print(f"  {each.figures}\n  {each.proof}", *map(printable, each.examples), sep="\n    ")
    if output:
        print("\n" + say("duplicates.wrote", count=len(learned.rules.rules), file=str(output)))
    return 0


def _as_data(learned: Learned) -> dict[str, object]:
    findings = [
        {
            "rule": each.rule.in_words(),
            "kind": each.rule.kind,
            "name": each.rule.name,
            "on": each.rule.on,
            "verdict": each.verdict,
            "urls_saved": each.saved,
            "pages_lost": each.lost,
            "examples": each.examples,
        }
        for each in learned.findings
    ]
    return {**asdict(learned.outcome), "findings": findings}
