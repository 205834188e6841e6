"""Graphs held in nested lists and objects: JSON, JSON Lines and Python literals."""
