"""One crawl of a link graph, with every method watching it."""
