"""What crawlers leave behind: logs, archives, mirrors, and lists of URLs."""
