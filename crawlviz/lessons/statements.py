"""A lesson told about the current run: only what is true of it, with its numbers."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple, TypedDict

from crawlviz.crawl.run import Run
from crawlviz.lessons.analysis import Analysis
from crawlviz.lessons.asks import AskData, pose
from crawlviz.lessons.facts import look_up
from crawlviz.lessons.language import LookUp, fill, holds
from crawlviz.lessons.model import Lesson, Statement, Try
from crawlviz.lessons.moments import find_moment
from crawlviz.messages import say

MAX_TRIES_SHOWN = 3


class Said(NamedTuple):
    text: str
    step: int  # 0 for a statement about no one step.


class StopData(TypedDict):
    step: int
    text: str
    method: str | None  # Whose panel to bring into view.


class TryData(TypedDict):
    label: str
    settings: dict[str, object]


class FieldData(TypedDict):
    name: str
    label: str
    value: int


class LessonData(TypedDict):
    title: str
    question: str
    stops: list[StopData]
    answer: str
    tries: list[TryData]
    withheld: int
    asks: list[AskData]
    focus: list[str] | None
    fields: list[FieldData]
    warnings: list[str]
    next: str | None


def tell(lesson: Lesson, run: Run) -> LessonData:
    """The lesson's question, stops, answer and buttons for `run`, as plain data."""
    if not (run.settings.is_plain or lesson.expects_mishaps):  # Its words take a plain crawl for granted.
        lesson = replace(lesson, questions=(), stops=(), answers=(), asks=())
    analysis = Analysis(run, lesson.variants)
    said = true_statements(lesson, analysis)
    shown = shown_statements(lesson, said)
    stops = sorted((stop for stop in lesson.stops if stop in shown), key=lambda stop: said[stop].step)
    tries = [offer for offer in lesson.tries if _is_worth_trying(offer, analysis)][:MAX_TRIES_SHOWN]
    return {
        "title": lesson.title,
        "question": next((said[asked].text for asked in lesson.questions if asked in said), lesson.summary),
        "stops": [
            {"step": said[stop].step, "text": said[stop].text, "method": _panel(stop, run)} for stop in stops
        ],
        "answer": " ".join(said[part].text for part in lesson.answers if part in said)
        or say("lesson.no_answer"),
        "tries": [{"label": offer.label, "settings": dict(offer.settings)} for offer in tries],
        "withheld": len(lesson.shown_at_first - said.keys()),
        "asks": list(posed_asks(lesson, analysis).values()),
        "focus": None if lesson.focus is None else list(lesson.focus),
        "fields": [
            {"name": name, "label": say(f"field.{name}"), "value": getattr(run.sizes, name)}
            for name in lesson.fields
        ],
        "warnings": list(lesson.warnings),
        "next": lesson.next,
    }


def true_statements(lesson: Lesson, analysis: Analysis) -> dict[Statement, Said]:
    statements = (*lesson.questions, *lesson.stops, *lesson.answers)
    return {each: found[0] for each in statements if (found := _if_true(each, analysis))}


def posed_asks(lesson: Lesson, analysis: Analysis) -> dict[Statement, AskData]:
    posed = {}
    for ask in lesson.asks:
        if found := _if_true(ask.statement, analysis):
            (text, step), facts = found
            if data := pose(ask, analysis, facts, text, step):
                posed[ask.statement] = data
    return posed


def _if_true(statement: Statement, analysis: Analysis) -> tuple[Said, LookUp] | None:
    moment = find_moment(analysis, statement)
    if statement.at and not moment:
        return None
    facts = cache(partial(look_up, analysis, moment))
    text = holds(statement.when, facts) and fill(statement.text, facts)
    return (Said(text, moment.step if moment else 0), facts) if text else None


def shown_statements(lesson: Lesson, said: Mapping[Statement, Said]) -> frozenset[Statement]:
    """Of the true statements: the first question, the first stop at each step, and all of the answer."""
    question = [asked for asked in lesson.questions if asked in said][:1]
    stops = {said[stop].step: stop for stop in reversed(lesson.stops) if stop in said}
    return frozenset([*question, *stops.values(), *(part for part in lesson.answers if part in said)])


def _panel(stop: Statement, run: Run) -> str | None:
    return stop.method if stop.method in run.watchers else None


def _is_worth_trying(offer: Try, analysis: Analysis) -> bool:
    settings = analysis.run.settings
    changes_any = any(getattr(settings, name) != value for name, value in offer.settings.items())
    return changes_any and holds(offer.when, partial(look_up, analysis, None))
