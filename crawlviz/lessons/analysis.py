"""A run under study: what several facts need, each worked out once and only if asked for."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property

from crawlviz.crawl.engine import is_check
from crawlviz.crawl.explain import culprits, trapping_cycle
from crawlviz.crawl.run import FOR_PLAYER, Run, run_crawl
from crawlviz.errors import InputError
from crawlviz.graph.labels import short_labels
from crawlviz.graph.reach import reach
from crawlviz.lessons import seeds
from crawlviz.methods import NO_DEDUP

MAX_LABEL_CHARACTERS = 40
# Facts that need more work than the run itself are not known past these sizes, in pages plus links.
MAX_SIZE_FOR_CYCLE = 5_000
MAX_SIZE_FOR_VARIANTS = 1_000
MAX_SIZE_FOR_SEEDS = 400
MAX_VARIANT_STEPS = 20_000


class Study:
    def __init__(self, run: Run, variants: Mapping[str, Mapping[str, object]]) -> None:
        self.run = run
        self.variants = variants
        self.size = len(run.graph.pages) + run.graph.link_count
        self.fully_recorded = len(run.trace) == run.outcome.steps
        self._studied: dict[str, Study | None] = {}
        self._owners: dict[str, dict[str, dict[Hashable, str | None]]] = {}

    def variant(self, name: str) -> "Study | None":
        """The same graph, crawled with the variant's changes to the current settings."""
        if name not in self._studied:
            self._studied[name] = self._run_variant(name) if self.size <= MAX_SIZE_FOR_VARIANTS else None
        return self._studied[name]

    def _run_variant(self, name: str) -> "Study | None":
        run = self.run
        try:
            settings = run.settings.overridden(self.variants[name])
            most_links = max(map(len, run.graph.pages.values()), default=0)
            if settings.method == NO_DEDUP and (settings.fetch_limit or 0) * most_links > MAX_VARIANT_STEPS:
                return None
            return Study(run_crawl(run.graph, settings, run.start, FOR_PLAYER), {})
        except InputError:
            return None

    def label(self, url: str) -> str:
        label = self._labels.get(url, url)
        if label == "/":
            return "/ (home)"  # In a sentence, a lone slash reads as punctuation.
        return label if len(label) <= MAX_LABEL_CHARACTERS else "…" + label[1 - MAX_LABEL_CHARACTERS :]

    def is_named(self, url: str, name: str) -> bool:
        return name in (url, self._labels.get(url))

    def labels(self, urls: Iterable[str]) -> list[str]:
        return [self.label(url) for url in urls]

    @cached_property
    def _labels(self) -> dict[str, str]:
        pages = self.run.graph.pages
        names = list(pages) if len(pages) <= FOR_PLAYER.urls else self.run.outcome.checked[: FOR_PLAYER.urls]
        return dict(zip(names, short_labels(names), strict=True))

    @cached_property
    def reachable(self) -> list[str]:
        return reach(self.run.graph.pages, self.run.start)

    @cached_property
    def unfetched(self) -> list[str]:
        fetched = set(self.run.outcome.fetched)
        return self.labels(page for page in self.reachable if page not in fetched)

    @cached_property
    def lost(self) -> list[str]:
        return self.labels([*self.run.loss.false_positives, *self.run.loss.cut_off])

    @cached_property
    def fetch_order(self) -> list[str]:
        return self.labels(self.run.outcome.fetched)

    @cached_property
    def checks(self) -> dict[int, int]:
        """Each step that is a check, and how many checks came before it."""
        steps = (step for step, event in enumerate(self.run.trace, 1) if is_check(event, self.run.settings))
        return {step: before for before, step in enumerate(steps)}

    @cached_property
    def first_checks(self) -> dict[int, int]:
        """Each step that checks a URL for the first time, and how many URLs came before it."""
        firsts: dict[str, int] = {}
        for step in self.checks:
            firsts.setdefault(self.run.trace[step - 1].url, step)
        return {step: before for before, step in enumerate(firsts.values())}

    @cached_property
    def queue_lengths(self) -> list[int]:
        """Before the first step, then after each."""
        change = {"queue": 1, "fetch": -1, "skip": -1 if self.run.settings.check_at == "fetch" else 0}
        lengths = [0]
        for event in self.run.trace:
            lengths.append(lengths[-1] + change[event.kind])
        return lengths

    def owners(self, method: str) -> dict[str, dict[Hashable, str | None]]:
        """For each recorded URL, its bits or fingerprint in a method, and who was first to take each."""
        if method not in self._owners:
            recorded = self.run.outcome.checked[: len(self.first_checks)]
            self._owners[method] = culprits(self.run, method, recorded)
        return self._owners[method]

    @cached_property
    def cycle(self) -> list[str] | None:
        """A cycle that the start pages lead to, ending where it began. Empty if there is none."""
        if self.size > MAX_SIZE_FOR_CYCLE:
            return None
        cycle = trapping_cycle(self.run)
        return self.labels(cycle + cycle[:1])

    @cached_property
    def seed_losses(self) -> list[int] | None:
        return seeds.losses_on_other_seeds(self.run) if self.size <= MAX_SIZE_FOR_SEEDS else None

    @cached_property
    def best(self) -> seeds.BestFilter | None:
        return seeds.smallest_lossless_filter(self.run) if self.size <= MAX_SIZE_FOR_SEEDS else None
