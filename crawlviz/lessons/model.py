"""A lesson, as read from its file."""

from collections.abc import Mapping
from dataclasses import dataclass

from crawlviz.graph.model import LinkGraph
from crawlviz.lessons.language import Clause


@dataclass(frozen=True, eq=False)
class Statement:
    """Some text, said only while its condition holds and its moment happens."""

    text: str
    when: tuple[Clause, ...] = ()
    at: str | None = None  # A key of `MOMENTS`.
    nth: int = 1  # Which of those moments; -1 is the last.
    page: str | None = None  # Count only the moments of this page.
    method: str | None = None  # Whose moments and bits are meant. None is the driver.


@dataclass(frozen=True)
class Try:
    """A change of settings, offered as a button."""

    label: str
    settings: Mapping[str, object]
    when: tuple[Clause, ...] = ()


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    summary: str
    graph: LinkGraph
    source: str
    questions: tuple[Statement, ...]
    stops: tuple[Statement, ...]
    answers: tuple[Statement, ...]
    tries: tuple[Try, ...]
    variants: Mapping[str, Mapping[str, object]]  # Other runs to quote, as changes to the current settings.
    # What is said as the lesson opens. The rest is written for other states, so leaving it out withholds nothing.
    shown_at_first: frozenset[Statement] = frozenset()
