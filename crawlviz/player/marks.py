"""When each page changes state."""

import numpy as np

from crawlviz.crawl.log import CRASH, QUEUE, SKIP_DUPLICATE, SKIP_MISTAKEN, SKIP_TRAP
from crawlviz.crawl.run import Run
from crawlviz.crawl.track import Changes
from crawlviz.methods.method import Numbers

STATES = (
    *("undiscovered", "unreachable", "queued", "visited", "falsePositive", "cutOff", "starved"),
    *("stranded", "refetched", "duplicate", "trap", "ruledOut"),
)


def state_changes(run: Run, numbers: dict[str, int], cut_off_by: Numbers) -> Changes:
    """The slot is a page, and the value an index into `STATES`. A page that is refused may yet be fetched."""
    log = run.log

    def among(names: list[str]) -> Numbers:
        flags = np.zeros(len(numbers), dtype=np.int64)
        flags[[numbers[name] for name in names]] = 1
        return flags

    def unless_after(steps: Numbers, others: Numbers) -> Numbers:
        return np.where((others > 0) & (steps > others), 0, steps)

    crash = int(log.steps_of(CRASH).sum())
    visited, refusals, queueings = log.first_of(log.fetches), log.steps_of(SKIP_MISTAKEN), log.steps_of(QUEUE)
    duplicates = log.steps_of(SKIP_DUPLICATE)
    if run.settings.url_rules:  # A key is lost once, under one of its URLs.
        is_lost = among(run.loss.false_positives)[log.page[refusals - 1]] > 0
        refusals, duplicates = refusals[is_lost], np.append(duplicates, refusals[~is_lost])
    cut_off = np.append(log.first_of(refusals), 0)[cut_off_by]
    unreachable, is_refused = among(run.unreachable), among(run.loss.false_positives)
    # Pages that never get their turn are starved from the first repeated fetch on.
    starves = (
        run.settings.driver.forgets
        and run.settings.is_plain
        and log.refetches.size
        and run.outcome.still_queued
    )
    waits = (visited + cut_off + unreachable + log.first_of(refusals) + among(run.loss.stranded)) == 0
    starved = waits * (log.refetches[0] if starves else 0)

    # For each state, the step at which each page enters it, or 0. Of two at one step, the later here holds.
    entries = [("visited", visited), ("refetched", log.first_of(log.refetches)), ("cutOff", cut_off)]
    for first, last in [(0, crash), (crash, len(log))] if log.dropped else [(0, len(log))]:
        queued, refused = (
            log.first_of(steps[(first < steps) & (steps <= last)]) for steps in (queueings, refusals)
        )
        queued = unless_after(unless_after(queued, visited), starved)
        refused = unless_after(unless_after(refused, visited), queued * (log.check_at == "queue"))
        entries += [("queued", queued), ("falsePositive", refused)]
        if last == crash and log.dropped:
            was_waiting = (queued > refused) & (unless_after(queued * 0 + crash, visited) > 0)
            entries += [
                ("undiscovered", crash * was_waiting),
                ("falsePositive", crash * was_waiting * is_refused),
            ]
    duplicate = unless_after(log.first_of(duplicates), visited) * (1 - among(run.loss.pages))
    ruled_out = among(run.ruled_out) * np.where(duplicate > 0, duplicate, len(log))
    entries += [
        ("duplicate", duplicate),
        ("trap", log.first_of(log.steps_of(SKIP_TRAP))),
        ("ruledOut", ruled_out),
    ]
    entries += [("starved", starved), ("stranded", crash * among(run.loss.stranded))]

    steps = np.stack([unreachable, *(steps for _, steps in entries)])
    rows, pages = steps.nonzero()
    when = np.where(rows == 0, 0, steps[rows, pages])
    in_order = when.argsort(kind="stable")
    states = np.array([STATES.index(state) for state in ("unreachable", *(state for state, _ in entries))])
    return Changes(when[in_order], pages[in_order], states[rows][in_order])
