"""When the next request may begin. All requests share one pace, however many are in flight."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from crawlviz.live.capture.limits import Limits
from crawlviz.messages import say
from crawlviz.web.urls import site_of


class Pace:
    def __init__(self, limits: Limits) -> None:
        self.crawl_delays: dict[str, float] = {}  # By site.
        self._limits = limits
        self._in_line = asyncio.Lock()
        self._last_request = self._paused_until = -math.inf
        self._paused_by = 0
        self._crawl_delay = 0.0

    @asynccontextmanager
    async def turn(self, url: str) -> AsyncIterator[None]:
        async with self._in_line:
            self._crawl_delay = self.crawl_delays.get(site_of(url), 0)
            delay = max(self._limits.delay, self._crawl_delay)
            while (wait := max(self._paused_until, self._last_request + delay) - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            self._last_request = time.monotonic()
        yield
        if self._limits.concurrency == 1:  # The site then rests for the whole delay.
            self._last_request = time.monotonic()

    def pause(self, seconds: float, status: int) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)
        self._paused_by = status

    def reason_for_waiting(self) -> str | None:
        """None unless the site has asked for a longer wait than the user's delay."""
        if (left := self._paused_until - time.monotonic()) > 0:
            return say("capture.paused", seconds=math.ceil(left), status=self._paused_by)
        if self._crawl_delay > self._limits.delay:
            return say("capture.crawl_delay", seconds=self._crawl_delay)
        return None
