"""URL rules, which give the many URLs of one page one key, and the learning of them."""

from crawlviz.rules.rule import Rule
from crawlviz.rules.rule_set import UrlRules

__all__ = ["Rule", "UrlRules"]
