"""A `DUPEFILTER_CLASS` for Scrapy. It needs the `scrapy` extra. The name here is public API."""

from crawlviz.live.filters.scrapy import BloomDupeFilter

__all__ = ["BloomDupeFilter"]
