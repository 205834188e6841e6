"""What a stored Bloom filter says about itself, in Redis and in Scrapy's job folder alike."""

from collections.abc import Mapping

from crawlviz.errors import InputError

FORMAT = "crawlviz-bloom"
VERSION = 1


def make_header(bits: int, hashes: int, seed: int) -> dict[str, str | int]:
    return {"format": FORMAT, "version": VERSION, "bits": bits, "hashes": hashes, "seed": seed}


def require_agreement(found: Mapping[str, object], wanted: Mapping[str, str | int], where: str) -> None:
    """With other parameters a URL has other positions, so every answer would be wrong."""
    if found.get("format") != FORMAT:
        raise InputError(f"{where} is not a crawlviz Bloom filter, or is damaged.")
    if (version := whole_field(found, "version", where)) != VERSION:
        raise InputError(f"{where} has version {version}, and this crawlviz reads version {VERSION}.")
    differences = [
        f"{name}={found[name]}, not {wanted[name]}"
        for name in ("bits", "hashes", "seed")
        if whole_field(found, name, where) != wanted[name]
    ]
    if differences:
        raise InputError(f"{where} was made with {'; '.join(differences)}. Use its values, or a new filter.")


def whole_field(header: Mapping[str, object], name: str, where: str) -> int:
    text = str(header.get(name))  # Redis keeps numbers as text.
    if not text.isdecimal():
        raise InputError(f"{where} is damaged: its {name!r} is not a whole number.")
    return int(text)
