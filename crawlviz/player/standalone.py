"""A run as one HTML file that plays offline, with no Python."""

import html
from dataclasses import replace

from crawlviz.crawl.run import Run
from crawlviz.graph.layout import place_pages
from crawlviz.lessons import Lesson, tell
from crawlviz.player.assets import as_json, bundle
from crawlviz.player.replay import replay_data
from crawlviz.player.scene import MAX_DRAWN_PAGES, scene_data

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
  body {{ margin: 0.75rem; --above: 1.5rem; }}
  @media (prefers-color-scheme: dark) {{ body {{ background: #11161d; }} }}
</style>
<main></main>
<script type="module">
{code}
const {{ Player }} = await loadModule("player.js");
const player = new Player(null);
player.attachTo(document.querySelector("main").attachShadow({{ mode: "open" }}));
player.load({data});
</script>
</html>
"""


def standalone_html(run: Run, lesson: Lesson | None = None) -> bytes:
    graph = replace(run.graph, start=run.start)
    run = replace(run, graph=replace(graph, positions=place_pages(graph, MAX_DRAWN_PAGES)))
    data = {
        "project": "standalone",
        "scene": as_json(scene_data(run.graph)),
        "replay": as_json(replay_data(run)),
        "lesson": lesson and tell(lesson, run),
    }
    return _PAGE.format(
        title=html.escape(graph.title or "crawlviz"), code=bundle(), data=as_json(data)
    ).encode()
