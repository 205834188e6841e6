"""A `DUPEFILTER_CLASS` for Scrapy. It needs the `scrapy` extra. The names here are public API."""

from crawlviz.live.filters.scrapy import BloomDupeFilter, SqliteDupeFilter

__all__ = ["BloomDupeFilter", "SqliteDupeFilter"]
