"""Graphs held in nested lists and objects: JSON, JSON Lines and Python literals.

`parsing` turns the text into a value, and `shapes` picks the reader for that value.
"""
