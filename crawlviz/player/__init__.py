"""The player: Python works out a whole run, and the modules in `web/` show any step of it."""
