"""A measurement in the background, so that no rerun ends it. It takes only a share of the server."""

import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress

from crawlviz.dashboard.language import in_this_language
from crawlviz.messages import say
from crawlviz.sizing.measure import Measurement, measure
from crawlviz.sizing.measure.limits import Limits, machine_limits
from crawlviz.sizing.measure.urls import UrlStream, generated_urls
from crawlviz.sizing.plan import Plan

_MOST = Limits(memory_bytes=500e6, disk_bytes=500e6, seconds=180)
_SHARE_OF_MACHINE = 0.25
_VISITORS_KEPT = 100


class Job(threading.Thread):
    def __init__(self, plan: Plan, names: Sequence[str], listed: UrlStream | None = None) -> None:
        """With no `listed` URLs, it makes up those of the plan."""
        super().__init__(target=in_this_language(self._measure), daemon=True)
        self.plan, self.names, self.listed = plan, names, listed
        self.progress = 0.0, say("measure.starting")
        self.is_stopped = False
        self.result: Measurement | None = None

    def _measure(self) -> None:
        stream = self.listed or generated_urls(self.plan.urls, self.plan.url_length)
        with suppress(CancelledError):
            self.result = measure(stream, self.names, self.plan.sizes, _limits(), self._report)

    def stop(self) -> None:
        self.is_stopped = True
        self.join()

    def _report(self, done: float, doing: str) -> None:
        if self.is_stopped:
            raise CancelledError
        self.progress = done, doing


latest: dict[str, Job] = {}  # By visitor, so that a reload finds it again.
_starting = threading.Lock()


def start(visitor: str, new: Job) -> bool:
    """False if another visitor is measuring. A visitor's own job is left to run."""
    with _starting:
        if running := [owner for owner, job in latest.items() if job.is_alive()]:
            return visitor in running
        latest.pop(visitor, None)
        if len(latest) >= _VISITORS_KEPT:
            del latest[next(iter(latest))]
        latest[visitor] = new
        new.start()
        return True


def _limits() -> Limits:
    machine = machine_limits()
    return Limits(
        min(_MOST.memory_bytes, _SHARE_OF_MACHINE * machine.memory_bytes),
        min(_MOST.disk_bytes, _SHARE_OF_MACHINE * machine.disk_bytes),
        _MOST.seconds,
    )
