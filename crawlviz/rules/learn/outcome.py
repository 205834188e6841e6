"""What a set of rules saves and loses on a graph, by replaying its crawl."""

from collections.abc import Set
from dataclasses import dataclass

from crawlviz.messages import say
from crawlviz.rules.learn.site import Site
from crawlviz.rules.rule import in_force
from crawlviz.rules.rule_set import UrlRules


@dataclass(frozen=True)
class Outcome:
    fetches: int
    distinct_pages: int | None  # None without fingerprints.
    rules_on: int
    fetches_with_rules: int
    pages_lost: int
    trap_pages_left_out: int

    def sentences(self) -> list[str]:
        if self.distinct_pages is None:
            lines = [say("duplicates.verdict_unknown", fetches=self.fetches)]
        else:
            lines = [say("duplicates.verdict", fetches=self.fetches, distinct=self.distinct_pages)]
        if not self.rules_on:
            return [*lines, say("duplicates.no_rules")]
        share = max(1 - self.fetches_with_rules / max(self.fetches, 1), 0)
        lines.append(
            say("duplicates.saving", rules=self.rules_on, after=self.fetches_with_rules, share=share)
        )
        if self.pages_lost:
            lines.append(say("duplicates.loss", count=self.pages_lost))
        if self.trap_pages_left_out:
            lines.append(say("duplicates.trap_loss", count=self.trap_pages_left_out))
        if self.distinct_pages is not None and not (self.pages_lost or self.trap_pages_left_out):
            lines.append(say("duplicates.no_loss"))
        return lines


def outcome_of(plain: Site, rules: UrlRules, changing: Set[str]) -> Outcome:
    """`changing` holds the fingerprints of pages that change by themselves. Such a page counts once."""
    on = in_force(rules.rules)
    joined = plain.with_rules([rule for rule in on if not rule.is_trap])
    bounded = joined.with_rules([rule for rule in on if rule.is_trap])
    lost = plain.found - joined.found - changing
    return Outcome(
        plain.fetches,
        len(joined.found) + len(lost) if plain.content else None,
        len(on),
        bounded.fetches,
        len(lost),
        len(joined.found - bounded.found),
    )
