"""The Bloom filter in real crawlers: shared through Redis, and as Scrapy's test for repeats."""
