"""What the larger methods keep their URLs in: its upkeep, its measurement and its bulk paths."""
