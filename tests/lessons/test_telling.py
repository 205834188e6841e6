"""What holds of every lesson, whatever the graph and settings."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlviz.crawl.run import Recording, run_crawl
from crawlviz.crawl.settings import Settings
from crawlviz.graph.model import LinkGraph
from crawlviz.lessons import builtin_lessons, tell
from crawlviz.lessons.analysis import Study
from crawlviz.lessons.facts import METHOD_FACTS, RUN_FACTS, look_up
from crawlviz.lessons.language import fill, holds, parse_condition
from crawlviz.lessons.moments import MOMENTS, STEP_FACTS, Moment
from crawlviz.lessons.statements import NO_ANSWER
from crawlviz.methods import METHODS
from tests.lessons.teaching import RECORDING, everything, teach
from tests.support import ROOT, crawl_settings, graphs

LESSONS = builtin_lessons()
short_crawls = crawl_settings(max_fetches=st.integers(1, 20))
recordings = st.builds(Recording, st.integers(0, 200), st.integers(0, 20))


@pytest.mark.parametrize("slug", LESSONS)
def test_a_lesson_fits_the_bar_as_it_opens_and_after_each_try(slug):
    assert teach(slug)[1]["withheld"] == 0
    for changes in [{}, *(offer.settings for offer in LESSONS[slug].tries)]:
        _, told = teach(slug, **changes)
        assert told["question"] != LESSONS[slug].summary
        assert told["answer"] != NO_ANSWER
        assert len(told["answer"]) <= 420
        assert told["stops"]
        assert max(map(len, [told["question"], *(stop["text"] for stop in told["stops"])])) <= 220
        assert 1 <= len(told["tries"]) <= 3
        assert changes not in [offer["settings"] for offer in told["tries"]]


@given(st.sampled_from(list(LESSONS)), graphs, short_crawls, recordings)
def test_any_run_can_be_told(slug, graph, settings, recording):
    run = run_crawl(graph, settings, recording=recording)
    told = tell(LESSONS[slug], run)
    steps = [stop["step"] for stop in told["stops"]]
    assert steps == sorted(set(steps))
    assert all(1 <= step <= len(run.trace) for step in steps)
    assert json.loads(json.dumps(told)) == told
    assert "{" not in everything(told)


@given(graphs, short_crawls, recordings, st.sampled_from([*METHODS, "none"]))
def test_any_fact_can_be_asked_at_any_moment(graph, settings, recording, method):
    study = Study(run_crawl(graph, settings, recording=recording), {})
    for name in [*RUN_FACTS, *(f"{of}.{fact}" for of in METHODS for fact in METHOD_FACTS)]:
        look_up(study, None, name)
    for find in MOMENTS.values():
        for step in list(find(study, method))[:2]:
            facts = {name: fact(Moment(study, step, method)) for name, fact in STEP_FACTS.items()}
            assert 0 <= facts["waiting"] <= study.run.outcome.peak_queue


def test_an_empty_graph_has_no_stops():
    run = run_crawl(LinkGraph({}), Settings(method="bloom"), recording=RECORDING)
    assert [tell(lesson, run)["stops"] for lesson in LESSONS.values()] == [[]] * 10


def test_a_large_graph_is_not_crawled_again(monkeypatch):
    graph = LinkGraph.of({f"/{number}": [f"/{number + 1}"] for number in range(6_000)}, ["/0"])
    run = run_crawl(graph, Settings(method="bloom"), recording=RECORDING)
    monkeypatch.setattr("crawlviz.lessons.analysis.run_crawl", None)
    monkeypatch.setattr("crawlviz.lessons.seeds.find_outcome", None)
    answers = [tell(lesson, run)["answer"] for lesson in LESSONS.values()]
    assert not any("other seeds" in answer for answer in answers)


def test_facts_are_written_in_their_style():
    facts = {"one": 1, "many": 2500, "share": 0.134, "pages": list("abcdefgh"), "empty": []}.get
    assert (
        fill("{one:page}, {many:page}, {many:size}, {share:%}", facts) == "1 page, 2,500 pages, 2.5 kB, 13%"
    )
    assert fill("{pages}; {pages:count}; {empty}", facts) == "a, b, c, d, e, f and 2 more; 8; none"
    assert fill("{one} and {unknown}", facts) is None


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("lost", True),
        ("not lost", False),
        ("lost >= 2 and order = dfs", True),
        ("lost > 2 and order = dfs", False),
        ("unknown", False),
        ("not unknown", False),
    ],
)
def test_conditions(condition, expected):
    assert holds(parse_condition(condition), {"lost": ["/a", "/b"], "order": "dfs"}.get) is expected


def test_the_guide_names_every_moment_and_fact():
    guide = (ROOT / "docs" / "lessons.md").read_text(encoding="utf-8")
    assert [
        name for name in [*MOMENTS, *RUN_FACTS, *METHOD_FACTS, *STEP_FACTS] if f"`{name}`" not in guide
    ] == []
