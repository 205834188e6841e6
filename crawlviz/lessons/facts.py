"""The facts that a lesson can quote: `lost`, `bloom.lost`, or either from a variant, as in `stack.lost`."""

from collections.abc import Callable, Collection
from statistics import fmean

from crawlviz.errors import InputError
from crawlviz.lessons.analysis import Study
from crawlviz.lessons.language import Value
from crawlviz.lessons.moments import STEP_FACTS, Moment
from crawlviz.lessons.seeds import OTHER_SEEDS
from crawlviz.methods import METHODS
from crawlviz.methods import NO_DEDUP
from crawlviz.methods.formulas import best_hashes, error_rate_at

RUN_FACTS: dict[str, Callable[[Study], Value]] = {
    "method": lambda s: s.run.settings.method,
    "order": lambda s: s.run.settings.order,
    "check_at": lambda s: s.run.settings.check_at,
    "bitmap_bits": lambda s: s.run.sizes.bitmap_bits,
    "bloom_bits": lambda s: s.run.sizes.bloom_bits,
    "bloom_hashes": lambda s: s.run.sizes.bloom_hashes,
    "md5_bits": lambda s: s.run.sizes.md5_bits,
    "hash_seed": lambda s: s.run.sizes.hash_seed,
    "exact": lambda s: s.run.settings.method != NO_DEDUP and not s.run.outcome.false_positives,
    "pages": lambda s: len(s.reachable),
    "links": lambda s: sum(len(s.run.graph.pages[page]) for page in s.reachable),
    "start": lambda s: s.labels(s.run.start),
    "cycle": lambda s: s.cycle,
    "finished": lambda s: not s.run.outcome.still_queued,
    "fetches": lambda s: len(s.run.outcome.fetched),
    "fetch_order": lambda s: s.fetch_order,
    "skips": lambda s: s.run.outcome.skips,
    "urls": lambda s: len(s.run.outcome.checked),
    "peak_queue": lambda s: s.run.outcome.peak_queue,
    "still_queued": lambda s: len(s.run.outcome.still_queued),
    "unfetched": lambda s: s.unfetched,
    "false_positives": lambda s: len(s.run.loss.false_positives),
    "cut_off": lambda s: len(s.run.loss.cut_off),
    "lost": lambda s: s.lost,
    "bloom_error": lambda s: error_rate_at(
        len(s.reachable), s.run.sizes.bloom_bits, s.run.sizes.bloom_hashes
    ),
    "ideal_hashes": lambda s: best_hashes(s.run.sizes.bloom_bits, len(s.reachable)),
    "other_seeds": lambda _: OTHER_SEEDS,
    "lossless_seeds": lambda s: s.seed_losses.count(0) if s.seed_losses else None,
    "average_lost": lambda s: fmean(s.seed_losses) if s.seed_losses else None,
    "best_bits": lambda s: s.best.bits if s.best else None,
    "best_hashes": lambda s: s.best.hashes if s.best else None,
    "best_lossless_seeds": lambda s: s.best.lossless_seeds if s.best else None,
}


def _share_of_bits_set(study: Study, method: str) -> float | None:
    sizes = study.run.sizes
    bits = {"bitmap": sizes.bitmap_bits, "bloom": sizes.bloom_bits}.get(method)
    if not (bits and study.fully_recorded):
        return None
    return len({bit for own in study.owners(method).values() for bit in own}) / bits


METHOD_FACTS: dict[str, Callable[[Study, str], Value]] = {
    "bytes": lambda s, method: s.run.watches[method].total.bytes,
    "textbook_bytes": lambda s, method: s.run.watches[method].total.payload_bytes,
    "collisions": lambda s, method: s.run.watches[method].total.collisions,
    "false_positives": lambda s, method: s.run.watches[method].total.false_positives,
    "lost": lambda s, method: len(s.run.losses[method]),
    "work": lambda s, method: sum(s.run.watches[method].work) if s.fully_recorded else None,
    "full": _share_of_bits_set,
}


def check_fact(name: str, variants: Collection[str], has_moment: bool) -> None:
    """Refuse a name that `look_up` would not understand."""
    if name in STEP_FACTS:
        if not has_moment:
            raise InputError(f'{name!r} is a fact about one step, so it needs an "at".')
        return
    first, _, rest = name.partition(".")
    fact = rest if first in variants else name
    method, _, of_method = fact.partition(".")
    if fact not in RUN_FACTS and not (method in METHODS and of_method in METHOD_FACTS):
        raise InputError(f"There is no fact named {name!r}.")


def look_up(study: Study, moment: Moment | None, name: str) -> Value:
    first, _, rest = name.partition(".")
    if name in STEP_FACTS:
        return STEP_FACTS[name](moment) if moment else None
    if name in RUN_FACTS:
        return RUN_FACTS[name](study)
    if first in METHODS:
        return METHOD_FACTS[rest](study, first) if first in study.run.watches else None
    variant = study.variant(first)
    return look_up(variant, None, rest) if variant else None
