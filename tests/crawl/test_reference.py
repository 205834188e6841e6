import json

import pytest

from crawlviz.cli import main
from crawlviz.methods.hashing import positions
from tests.support import FIXTURES

REFERENCE = FIXTURES / "reference"


def records(name):
    return [json.loads(line) for line in (REFERENCE / name).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", records("runs.jsonl"), ids=lambda case: case["flags"][-28:])
def test_reference_run(case, capsys):
    assert main(["run", str(REFERENCE / case["graph"]), *case["flags"].split(), "--json", "--events"]) == 0
    run = json.loads(capsys.readouterr().out)
    expected = dict(case["expect"])
    for name, figures in expected.pop("methods").items():
        assert {key: run["methods"][name][key] for key in figures} == figures, name
    assert {key: run[key] for key in expected} == expected


@pytest.mark.parametrize("case", records("positions.jsonl"), ids=lambda case: str(case["bits"]))
def test_reference_positions(case):
    assert positions(case["url"], case["bits"], case["hashes"], case["seed"]) == case["positions"]
