"""One crawl tried again with many filters and hash seeds."""
