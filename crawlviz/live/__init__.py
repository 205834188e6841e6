"""Crawl real sites: a URL manager that survives a crash, and site capture."""
