"""How much memory a large crawl needs and what it loses: projected by formula, and measured."""
