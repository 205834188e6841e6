import json
from itertools import pairwise

import pytest

from crawlviz import LinkGraph, UrlRules, read_graph
from crawlviz.cli import main
from crawlviz.graph.sketch import sketch_of
from crawlviz.rules import Rule
from crawlviz.rules.learn import learn
from crawlviz.rules.share import share_of_duplicates
from tests.support import SAMPLES

SHOP = SAMPLES / "session-shop.json"


def site(texts, links=None, status=None):
    """The start links to every URL that no other page does. A page with no text was never requested."""
    links = links or {}
    linked = {url for targets in links.values() for url in targets}
    pages = {"/": [url for url in texts if url not in linked]} | {url: links.get(url, []) for url in texts}
    content = {url: text for url, text in {"/": "home", **texts}.items() if text}
    statuses = {url: 200 * (url in content) for url in pages} | (status or {})
    sketch = {url: sketch_of(text.split()) for url, text in content.items()}
    return LinkGraph(pages, ("/",), status=statuses, content=content, sketch=sketch)


def noisy(name, values, pages=6):
    return {f"/p{page}?{name}={value}": f"page{page}" for page in range(pages) for value in values}


def test_the_sample_shop(capsys):
    assert main(["duplicates", str(SHOP), "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    rows = {row["name"]: (row["verdict"], row["pages_lost"]) for row in data["findings"]}
    assert (rows["sid"], rows["sort"], rows["page"]) == (("safe", 0), ("safe", 0), ("needed", 11))
    assert (data["fetches"], data["distinct_pages"], data["fetches_with_rules"]) == (126, 35, 22)
    assert share_of_duplicates(read_graph(SHOP)) == pytest.approx(1 - 35 / 126)


def test_that_page_1_changes_nothing_says_nothing_of_page_2():
    key = learn(site({"/list": "a", "/list?page=1": "a", "/list?page=2": None})).rules.key
    assert key("/list") == key("/list?page=1") != key("/list?page=2")


@pytest.mark.parametrize("texts", [("item 1", "item 2"), (None, None)])
def test_a_parameter_that_is_noise_elsewhere_stays_where_it_may_choose_the_page(texts):
    key = learn(site(noisy("ref", "abc") | {"/item?ref=1": texts[0], "/item?ref=2": texts[1]})).rules.key
    assert key("/p1?ref=a") == key("/p1?ref=z")
    assert key("/item?ref=1") != key("/item?ref=2")


def test_evidence_from_one_path_makes_a_rule_for_that_path():
    key = learn(site(noisy("view", "abc", pages=1))).rules.key
    assert (key("/p0?view=z"), key("/other?view=z")) == ("/p0", "/other?view=z")


def test_a_repeated_value_is_no_reason_to_ignore_the_parameter():
    key = learn(site({"/s?q=a": "a", "/s?q=a&q=a": "a", "/s?q=a&q=a&q=a": "a"})).rules.key
    assert key("/s?q=a&q=a") == key("/s?q=a") != key("/s?q=b")


def test_a_clock_weakens_a_rule_but_a_translation_narrows_it():
    clock = learn(site(noisy("x", "abc") | {"/now?x=a": "it is 12 01", "/now?x=b": "it is 12 02"}))
    assert [(each.rule, each.verdict) for each in clock.findings] == [(Rule("ignore-parameter", "x"), "weak")]
    assert clock.outcome.pages_lost == 0
    texts = {"/faq?x=a": "how do I pay", "/faq?x=b": "comment puis-je payer"}
    assert len(set(map(learn(site(noisy("x", "abc") | texts)).rules.key, texts))) == 2


def test_a_script_whose_views_take_more_parameters_is_no_trap():
    urls = ["/cgi?a=1", "/cgi?a=2&b=1", "/cgi?a=3&b=1&c=1", "/cgi?a=4&b=1&c=1&d=1"]
    texts = dict(zip(urls, ["list", "log", "list", None], strict=True))
    assert learn(site(texts, {one: [other] for one, other in pairwise(urls)})).rules.key(urls[-1])


def test_error_pages_are_no_evidence():
    texts = noisy("id", "abc")
    assert not learn(site(texts, status=dict.fromkeys(texts, 404))).rules


def test_pages_with_the_same_words_stay_apart_if_they_lead_to_different_pages():
    texts = {f"/gallery?set={n}": "gallery" for n in "abc"} | {f"/{n}": n for n in "abc"}
    assert not learn(site(texts, {f"/gallery?set={n}": [f"/{n}"] for n in "abc"})).rules


def test_a_rule_that_was_switched_off_is_kept_and_not_learned_again():
    off = Rule("ignore-parameter", "sid", on=False, note="Needed for the basket.")
    rules = learn(site(noisy("sid", "abc") | noisy("x", "abc")), UrlRules((off,))).rules.rules
    assert rules == (off, Rule("ignore-parameter", "x"))
    assert rules[0].note == off.note


def test_spellings_are_guessed():
    assert learn(read_graph(SAMPLES / "url-spellings.json")).rules.rules == (Rule("normalize"),)


def test_without_fingerprints_there_are_only_guesses(tmp_path, capsys):
    pages = {"/": ["/a?sid=1", "/a?sid=2", *(f"/b?x={x}" for x in "abc")]}
    (tmp_path / "links.json").write_text(json.dumps(pages | {f"/b?x={x}": ["/c"] for x in "abc"}))
    assert main(["duplicates", str(tmp_path / "links.json"), "-o", str(tmp_path / "rules.toml")]) == 0
    assert "these are guesses" in capsys.readouterr().out
    rules = UrlRules.read(tmp_path / "rules.toml").rules
    assert [(rule.name, rule.on) for rule in rules] == [("sid", True), ("x", False)]
