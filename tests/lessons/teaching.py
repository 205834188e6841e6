"""Opening a lesson as the dashboard does, and reading what it says."""

from dataclasses import replace

from crawlviz.crawl.run import Run
from crawlviz.crawl.settings import Settings
from crawlviz.graph.model import LinkGraph
from crawlviz.lessons import builtin_lessons, tell


def teach(lesson, links=None, **changes):
    """The run and what is told of it, after changing settings and replacing some pages' links."""
    lesson = builtin_lessons()[lesson] if isinstance(lesson, str) else lesson
    graph = lesson.graph
    settings = Settings().updated(graph.settings)
    settings = settings.updated(vars(settings.sizes(len(graph.pages)))).updated(changes)
    if links:
        graph = replace(graph, pages=LinkGraph.of({**graph.pages, **links}).pages)
    run = Run(graph, settings)
    return run, tell(lesson, run)


def stop_saying(run, told, words):
    """The event at the one stop whose text has these words."""
    (stop,) = [stop for stop in told["stops"] if words in stop["text"]]
    return run.log.event(stop["step"])


def everything(told):
    return " ".join([told["question"], *(stop["text"] for stop in told["stops"]), told["answer"]])
