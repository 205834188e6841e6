"""How much a file may hold."""

from crawlviz.errors import InputError

MAX_FILE_BYTES = 200_000_000
MAX_LINKS = 5_000_000
MAX_DEPTH = 100


def check_file_size(size_in_bytes: int) -> None:
    if size_in_bytes > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB.")


def too_many_links() -> InputError:
    return InputError(f"The file holds more than the limit of {MAX_LINKS:,} links.")


def too_deep() -> InputError:
    return InputError(f"The file is nested deeper than the limit of {MAX_DEPTH} levels.")
