"""The link graph, and what can be said about it without crawling."""
