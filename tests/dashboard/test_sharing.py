import base64
import json
import random
import zlib
from dataclasses import replace

import pytest
from hypothesis import given

from crawlviz import InputError
from crawlviz.crawl.run import Run
from crawlviz.dashboard.project import Project
from crawlviz.dashboard.sharing import open_shared, share_token
from crawlviz.dashboard.workspace import open_sample
from crawlviz.graph.edits import move_page
from crawlviz.graph.generate import generate
from tests.support import FIXTURES, crawl_settings, graphs

STORED = json.loads((FIXTURES / "stored" / "share-links-v1.json").read_bytes())


@given(graphs, crawl_settings())
def test_a_link_restores_graph_and_settings(graph, settings):
    project = replace(Project.open(graph), settings=settings)
    restored = open_shared(share_token(project))
    assert (restored.graph, restored.settings) == (project.graph, settings)


def test_a_sample_travels_by_name_until_it_is_changed():
    project = open_sample("large-site").with_start(["/news"]).with_settings(hash_seed=5)
    restored = open_shared(share_token(project))
    assert (restored.graph, restored.settings) == (project.graph, project.settings)
    assert share_token(project.with_graph(move_page(project.graph, "/", (1, 1)))) is None


@pytest.mark.parametrize("link", STORED, ids=lambda link: link["about"])
def test_stored_links_give_the_run_they_were_made_from(link):
    project = open_shared(link["run"])
    outcome = Run(project.graph, project.settings).outcome
    assert [outcome.steps, outcome.false_positives, bool(project.lesson)] == link["expect"]


def test_a_damaged_link_is_refused():
    token, rng = share_token(Project.open(generate("ring", 9))), random.Random(1)
    cuts = [token[: rng.randrange(len(token) - 1)] for _ in range(30)]
    for damaged in [*cuts, token[:40] + "é" + token[41:], token[:40] + token[50:], "x"]:
        with pytest.raises(InputError, match="link"):
            open_shared(damaged)


@pytest.mark.parametrize(
    "content",
    [
        b"[]",
        b'"sample"',
        b'{"sample": "../app", "start": [], "settings": {}}',
        b'{"sample": "five-pages", "start": [1], "settings": {}}',
        b'{"sample": "five-pages", "start": [], "settings": {"bloom_bits": 30000000000}}',
        b"[" * 100_000,
        b" " * 10_000_000,
    ],
    ids=range(7),
)
def test_a_link_with_senseless_content_is_refused(content):
    with pytest.raises(InputError, match="link"):
        open_shared("1." + base64.urlsafe_b64encode(zlib.compress(content)).decode())


def test_a_newer_link_is_refused_by_its_version():
    with pytest.raises(InputError, match="version 2"):
        open_shared("2.abc")
