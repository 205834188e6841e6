"""Answers about a URL that is typed into the player. Only methods that never forget can be asked."""

from typing import TypedDict

from crawlviz.crawl.explain import MOST_GUESSES, invent_false_positive, seen_from
from crawlviz.crawl.run import Run
from crawlviz.errors import InputError
from crawlviz.messages import say
from crawlviz.methods import BloomFilter


class Answer(TypedDict):
    seenAt: int  # The first step at which it says "seen", or 0 for never.
    bits: list[int]


class ProbeData(TypedDict):
    url: str
    checkedAt: int
    methods: dict[str, Answer]


def require_testable(run: Run) -> None:
    if not run.settings.is_plain:
        raise InputError(say("mishap.no_testing"))


def probe_data(run: Run, url: str) -> ProbeData:
    methods: dict[str, Answer] = {}
    for name, kind in run.watchers.items():
        if not kind.forgets:
            (step,), (slots,) = seen_from(run, name, [url])
            methods[name] = {
                "seenAt": int(step),
                "bits": sorted(slots.tolist()) if kind.view == "cells" else [],
            }
    checked_at = int(run.log.first_checks[run.log.checked.index(url)]) if url in run.log.checked else 0
    return {"url": url, "checkedAt": checked_at, "methods": methods}


def false_positive_at(run: Run, step: int, prefix: str) -> str:
    """A new URL that the driver would refuse at `step`; or Bloom, if the driver can't be fooled or asked."""
    require_testable(run)
    driver = run.settings.driver
    kind = BloomFilter if driver.exact or driver.forgets else driver
    if not any(run.log.first_checks[:1] <= step):
        raise InputError(say("test.still_empty", method=kind.label()))
    if (url := invent_false_positive(run, kind.name, step, prefix)) is None:
        raise InputError(say("test.not_fooled", method=kind.label(), guesses=MOST_GUESSES))
    return url
