"""Crawl a real site into a store, and read its graph from there."""
