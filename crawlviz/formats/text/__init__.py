"""Graphs as plain lines of text: `a -> b`, `a: b c`, `a b`, and an id table followed by id pairs."""
