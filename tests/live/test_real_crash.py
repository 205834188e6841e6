"""The model of a crash, held to a real crawler that is really killed."""

import json
import signal
import subprocess
import sys

import pytest

import crawlviz
from tests.support import FIXTURES, ROOT

SHOP = FIXTURES / "reference" / "small-shop.json"
CRAWLER = """
import json, os, signal, sys
from crawlviz import UrlManager

store, pages, die_at = sys.argv[1], json.load(open(sys.argv[2]))["pages"], int(sys.argv[3])
with UrlManager(store) as urls:
    urls.add("/")
    for fetches, url in enumerate(iter(urls.take, None), 1):
        print(json.dumps(url), flush=True)
        if fetches == die_at:
            os.kill(os.getpid(), signal.SIGKILL)
        urls.mark_done(url, pages[url])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize("after", [1, 8, 13])
def test_a_killed_crawler_makes_the_fetches_that_the_model_predicts(tmp_path, after):
    words = [sys.executable, "-c", CRAWLER, tmp_path / "urls.sqlite", SHOP]
    lives = [subprocess.run([*words, str(die_at)], cwd=ROOT, stdout=subprocess.PIPE) for die_at in (after, 0)]
    assert [life.returncode for life in lives] == [-signal.SIGKILL, 0]
    fetched = [json.loads(line) for life in lives for line in life.stdout.splitlines()]
    assert fetched == crawlviz.run(crawlviz.read_graph(SHOP), crash_after=after, survives="both")["fetched"]
