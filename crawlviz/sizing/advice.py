"""A plan in words: the answer, and which method to use."""

from dataclasses import dataclass

from crawlviz.messages import format_bytes, format_count, format_rate
from crawlviz.methods.formulas import MAX_HASHES
from crawlviz.sizing.plan import Plan

SPARE_MEMORY = 10**9  # What any laptop can give, for a plan that names no memory.
_TOO_MANY_DROPPED = 0.05
_RATE_TOLERANCE = 1.2


@dataclass(frozen=True)
class Advice:
    method: str
    verdict: str
    reason: str


def answer(plan: Plan) -> str:
    """The figure that was asked for, in a sentence."""
    bloom = plan.project("bloom")
    urls = f"{format_count(plan.urls)} URL{'' if plan.urls == 1 else 's'}"
    memory, hashes = format_bytes(bloom.bytes), f"k = {plan.hashes}"
    if plan.asked_error_rate is None:
        return f"{urls} in {memory}: an error rate of {format_rate(bloom.error_rate)}, with {hashes}"
    rate = format_rate(plan.asked_error_rate)
    if plan.asked_memory is None:
        return f"{urls} at {rate}: a Bloom filter of {memory}, with {hashes}"
    return f"{memory} at {rate}: room for {urls}, with {hashes}"


def missed_rate(plan: Plan) -> str | None:
    """A warning for the extreme rates at which the formula wants a k that no filter here can have."""
    reached = plan.project("bloom").error_rate
    if plan.asked_error_rate is None or reached <= min(
        plan.asked_error_rate * _RATE_TOLERANCE, plan.asked_error_rate + 0.01
    ):
        return None
    return (
        f"This filter ends at {format_rate(reached)}, not {format_rate(plan.asked_error_rate)}: "
        f"the formula is for an ideal k and many bits, and k must be a whole number from 1 to {MAX_HASHES}."
    )


def recommend(plan: Plan) -> Advice:
    """The method that loses least among those that fit."""
    budget = plan.asked_memory or SPARE_MEMORY
    room = (
        f"your {format_bytes(budget)}"
        if plan.asked_memory
        else f"the {format_bytes(budget)} a laptop can spare"
    )
    exact, md5, bloom = plan.project("set"), plan.project("md5"), plan.project("bloom")
    set_size, dropped = format_bytes(exact.bytes), format_count(bloom.expected_false_positives)
    on_disk = f"SQLite is exact, in {format_bytes(plan.project('sqlite').bytes)} of disk"
    if exact.bytes <= budget:
        reason = f"A Python set takes {set_size}, within {room}, and never drops a URL."
        return Advice("set", "Use a set: an exact method fits.", reason)
    if md5.bytes <= budget:
        reason = (
            f"It takes {format_bytes(md5.bytes)}, within {room}, where whole URLs take {set_size}. "
            f"The chance of any collision is {md5.expected_false_positives:.0e}."
        )
        return Advice("md5", "Use a set of MD5 fingerprints: it fits, and is as good as exact.", reason)
    share = bloom.expected_false_positives / plan.urls
    if share > _TOO_MANY_DROPPED:
        reason = f"This one would drop {format_rate(share)} of the URLs. {on_disk}."
        return Advice("sqlite", "Use SQLite, or a larger filter.", reason)
    reason = (
        f"It drops about {dropped} URLs, and the pages that only they lead to. "
        f"A set would take {set_size}, more than {room}. If no page may be lost, {on_disk}."
    )
    if bloom.bytes > budget:
        reason += f" The filter itself needs a machine with {format_bytes(bloom.bytes)} to spare."
    return Advice("bloom", "Use a Bloom filter, if you can afford to miss some pages.", reason)
