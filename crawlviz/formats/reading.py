"""What a reader is asked, and what it answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import Document
from crawlviz.graph.model import LinkGraph, Pages
from crawlviz.messages import say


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
    notes: tuple[str, ...] = ()

    def summary(self) -> list[str]:
        """Short lines of plain text. They quote the file, so don't render them as markup."""
        read_as = "read.format_guessed" if self.encoding_guessed else "read.format"
        lines = [
            say("read.size", pages=len(self.graph.pages), links=self.graph.link_count),
            say(read_as, format=self.format, encoding=self.encoding),
        ]
        if self.columns:
            lines.append(
                say("read.columns", source=repr(self.source_column), target=repr(self.target_column))
            )
        return [*lines, *self.notes]


class AmbiguousColumns(InputError):
    """The user must choose the source and the target from `columns`."""

    def __init__(self, message: str, columns: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.columns = tuple(columns)


def left_out_lines(left_out: Mapping[str, int]) -> list[str]:
    return [say(f"left_out.{why}", count=rows) for why, rows in left_out.items()]


def excerpt(text: str) -> str:
    """A piece of the file, quoted and short enough for a message."""
    return repr(text if len(text) <= 60 else text[:60] + "…")


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(excerpt, names[:20])) + (", …" if len(names) > 20 else "")


def reading_of(
    pages: Pages, format_name: str, document: Document, options: ReadOptions, notes: Iterable[str] = ()
) -> Reading:
    """For a format that has no columns. The links are swapped here, if the user asked."""
    if not pages:
        raise InputError(say("unreadable.no_pages", format=format_name))
    limits.check_link_count(sum(map(len, pages.values())))
    if options.source_column or options.target_column:
        notes = [*notes, say("read_note.no_columns")]
    if options.swap:
        pages, notes = turned_round(pages), [*notes, say("read_note.swapped")]
    encoding = document.encoding
    return Reading(LinkGraph(pages), format_name, encoding.name, encoding.guessed, notes=tuple(notes))


def turned_round(pages: Pages) -> Pages:
    turned: dict[str, list[str]] = {page: [] for page in pages}
    for page, links in pages.items():
        for target in links:
            turned[target].append(page)
    return turned
