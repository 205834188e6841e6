"""The one exception that callers need to catch."""


class InputError(ValueError):
    """A file, graph or setting can't be used. The message names the cause and is fit to show as it is."""
