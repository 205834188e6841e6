"""A lesson's words in the reader's language. A built-in lesson has a file of them in each language's folder."""

from collections.abc import Iterator, Mapping
from functools import cache

from crawlviz.lessons.model import Lesson
from crawlviz.messages.languages import ENGLISH, FOLDER, language, read_tables, written_in


def texts_of(lesson: Lesson) -> dict[str, list[str]]:
    """All its words, under the keys of a translation and in the order of its file."""
    return {
        "title": [lesson.title],
        "summary": [lesson.summary],
        "question": [each.text for each in lesson.questions],
        "stop": [each.text for each in lesson.stops],
        "ask": [ask.statement.text for ask in lesson.asks],
        "choice": [label for ask in lesson.asks for label, _ in ask.choices],
        "reason": [ask.reason for ask in lesson.asks],
        "answer": [each.text for each in lesson.answers],
        "try": [offer.label for offer in lesson.tries],
    }


def wording_of(lesson: Lesson) -> tuple[str, Mapping[str, str]]:
    """The language that it is told in, and the translation of each text. A user's own lesson stays as written."""
    if lesson.name is None:
        return written_in("".join(text for texts in texts_of(lesson).values() for text in texts)), {}
    translations = _translations(lesson, language())
    return language() if translations else ENGLISH, translations


def in_words(lesson: Lesson, text: str) -> str:
    return wording_of(lesson)[1].get(text, text)


@cache
def _translations(lesson: Lesson, code: str) -> dict[str, str]:
    path = FOLDER / code / "lessons" / f"{lesson.name}.toml"
    return dict(_pairs(lesson, read_tables(path))) if path.exists() else {}


def _pairs(lesson: Lesson, translated: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    for key, texts in texts_of(lesson).items():
        yield from zip(texts, translated.get(key, []), strict=True)
