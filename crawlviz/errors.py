"""The one exception that callers need to catch."""


class InputError(ValueError):
    """A file, graph or setting can't be used. The message names the cause and is fit to show as it is."""


def require_whole(name: str, value: object, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}.")
