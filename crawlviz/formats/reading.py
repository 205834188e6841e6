"""What a reader is asked, and what it answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from crawlviz.errors import InputError
from crawlviz.graph.model import LinkGraph
from crawlviz.units import plural


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides. A column is a header name or a number counted from 1."""

    encoding: str | None = None
    source_column: str | None = None
    target_column: str | None = None
    swap: bool = False


@dataclass(frozen=True)
class Reading:
    """A graph, and how its file was understood. Each of `columns` is valid in `ReadOptions`."""

    graph: LinkGraph
    format: str
    encoding: str
    encoding_guessed: bool
    columns: tuple[str, ...] = ()
    source_column: str | None = None
    target_column: str | None = None
    left_out: Mapping[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def summary(self) -> list[str]:
        """Short lines of plain text. They quote the file, so don't render them as markup."""
        guessed = " (guessed)" if self.encoding_guessed else ""
        lines = [
            f"{plural(len(self.graph.pages), 'page')}, {plural(self.graph.link_count, 'link')}.",
            f"Read as {self.format}, {self.encoding}{guessed}.",
        ]
        if self.columns:
            lines.append(f"Links go from column {self.source_column!r} to column {self.target_column!r}.")
        if self.left_out:
            several = len(self.left_out) > 1
            reasons = [f"{why} ({rows:,})" if several else why for why, rows in self.left_out.items()]
            lines.append(f"Left out {plural(sum(self.left_out.values()), 'row')}: {'; '.join(reasons)}.")
        return [*lines, *self.notes]


class AmbiguousColumns(InputError):
    """The user must choose the source and the target from `columns`."""

    def __init__(self, message: str, columns: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.columns = tuple(columns)


def excerpt(text: str) -> str:
    """A piece of the file, quoted and short enough for a message."""
    return repr(text if len(text) <= 60 else text[:60] + "…")


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(excerpt, names[:20])) + (", …" if len(names) > 20 else "")
