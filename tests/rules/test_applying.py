"""Rules in `capture`, in `measure` and in a real Scrapy spider."""

import json

import pytest

from crawlviz.cli import main
from crawlviz.rules import Rule, UrlRules, snippets
from tests.live.spiders import finish, lines_for, start_spider
from tests.live.web_site import local, page, redirect, serve_site
from tests.rules.sites import serving

RULES = (
    Rule("ignore-parameter", "sid"),
    Rule("ignore-parameter", "page", value="1"),
    Rule("ignore-slash"),
    Rule("limit-range", first="/calendar?month=2026-10", last="/calendar?month=2026-12"),
)
ROUTES = {
    "/": page("/a?sid=1", "/a?sid=2", "/calendar?month=2030-01", "/docs", "/docs/"),
    "/a?sid=1": page("/?sid=3"),
    "/docs": redirect("/docs/"),
    "/docs/": page("/b"),
    "/b": page(),
}


@pytest.fixture(autouse=True)
def rules_file(tmp_path, monkeypatch):
    (tmp_path / "rules.toml").write_text(UrlRules(RULES).as_toml())
    monkeypatch.chdir(tmp_path)


def capture(site, *flags):
    return main(["capture", site.url, "-o", "site.json", "--delay", "0", *flags])


def test_a_capture_requests_one_url_a_key_and_records_every_link_as_written(tmp_path):
    with serve_site(ROUTES) as site:
        assert capture(site, "--rules", "rules.toml", "--max-pages", "3") == 0
        assert site.requests == ["/robots.txt", "/", "/a?sid=1", "/docs"]
        assert capture(site, "--rules", "rules.toml", "--concurrency", "3") == 0
    assert site.requests[4:] == ["/robots.txt", "/docs/", "/b"]
    graph = local(site, json.loads((tmp_path / "site.json").read_bytes()))
    assert graph["pages"]["/"] == ["/a?sid=1", "/a?sid=2", "/calendar?month=2030-01", "/docs", "/docs/"]
    assert graph["status"] == {"/": 200, "/a?sid=1": 200, "/docs": 302, "/docs/": 200, "/b": 200}
    assert UrlRules.parse(graph["settings"]["rules"]).rules == RULES


@pytest.mark.parametrize(
    ("first", "then", "problem"),
    [
        ([], ["--rules", "rules.toml"], "made without URL rules"),
        (["--rules", "rules.toml"], [], "other URL rules"),
        (["--rules", "rules.toml"], ["--rules", "rules.toml", "--normalize"], "other URL rules"),
    ],
)
def test_a_capture_is_not_resumed_with_other_rules(first, then, problem, capsys):
    with serve_site(ROUTES) as site:
        assert (capture(site, "--max-pages", "1", *first), capture(site, *then)) == (0, 2)
    assert problem in capsys.readouterr().err
    assert site.requests == ["/robots.txt", "/"]


def test_a_capture_can_normalize():
    with serve_site({"/": page("/a?y=1&x=2", "/a?x=2&y=1")}) as site:
        assert capture(site, "--normalize") == 0
    assert site.requests == ["/robots.txt", "/", "/a?y=1&x=2"]


def test_measure_counts_keys(tmp_path, capsys):
    (tmp_path / "urls.txt").write_text("/a?sid=1\n/a?sid=2\n/b\n/calendar?month=2030-01\n")
    assert main(["measure", "--from", "urls.txt", "--rules", "rules.toml", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["urls"] == 2
    assert main(["measure", "--urls", "9", "--rules", "rules.toml"]) == 2


@pytest.mark.parametrize("dupe_filter", ["", lines_for("Scrapy")], ids=["Scrapy's", "ours"])
def test_the_pasted_lines_cure_a_real_spider(dupe_filter, tmp_path):
    with serving("sid calendar slash_redirect") as site:
        lines = f"{snippets.SCRAPY}\n{dupe_filter}"
        stats = finish(start_spider(tmp_path, f"{site.url}/", lines, CLOSESPIDER_PAGECOUNT=200)).stats
    assert site.routes.served == site.routes.wanted | {"2026-10", "2026-12"}
    assert len(site.requests) == len(site.routes.served) + 1  # And the redirect.
    assert (stats["reason"], stats["crawlviz/traps"]) == ("finished", 2)
    assert ("crawlviz/stored" in stats) == bool(dupe_filter)


def test_the_pasted_python_works():
    pasted = {}
    exec(snippets.PYTHON, pasted)
    urls = ["/a?sid=1", "/a?sid=2", "/calendar?month=2030-01"]
    assert list(map(pasted["should_fetch"], urls)) == [True, False, False]
