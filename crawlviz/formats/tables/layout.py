"""Finding a table's header and its source and target columns, from its first rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from crawlviz.errors import InputError
from crawlviz.formats.reading import AmbiguousColumns, ReadOptions, excerpt
from crawlviz.formats.tables import headers
from crawlviz.formats.tables.cells import is_number, is_url
from crawlviz.formats.tables.rows import Row

SAMPLE_ROWS = 200
MAX_TITLE_ROWS = 30
MAX_COLUMNS = 2000

Cells = Sequence[str]


@dataclass(frozen=True)
class Layout:
    title_rows: int
    header: Cells  # Empty if there is none.
    columns: tuple[str, ...]
    source: int
    target: int
    holds_urls: bool


def sample_rows(rows: Iterator[Row]) -> Iterator[Row]:
    """The first rows that aren't blank, with their cells trimmed."""
    filled = (row for row in rows if any(map(str.strip, row[1])))
    for line, cells in islice(filled, SAMPLE_ROWS):
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"Line {line} has more than the limit of {MAX_COLUMNS:,} columns.")
        yield line, [cell.strip() for cell in cells]


def find_layout(sample: Sequence[Row], options: ReadOptions) -> Layout:
    if not sample:
        raise InputError("The file is empty, or has only comments.")
    rows = [cells for _, cells in sample]
    if all(_filled(cells) < 2 for cells in rows):
        raise _one_column(sample[0])
    title_rows, has_header = _find_top(rows, options)
    header = rows[title_rows] if has_header else []
    body = rows[title_rows + has_header :]
    unsplit = [row for row in sample[title_rows:] if len(row[1]) == 1]
    if not header and len(unsplit) > len(body) / 2:
        raise _one_column(unsplit[0])  # Some other kind of text, with a comma here and there.
    columns = _column_names(header, len(header) or max(map(len, body)))
    values = [[row[i] for row in body if i < len(row) and row[i]] for i in range(len(columns))]
    source, target = _choose_columns(header, columns, values, options)
    if options.swap:
        source, target = target, source
    return Layout(title_rows, header, columns, source, target, _mostly_urls(values[source]))


def _one_column(row: Row) -> InputError:
    line, cells = row
    return InputError(
        f"Line {line} has one column, {excerpt(max(cells))}. A link needs a source and a target, "
        "separated by a comma, a tab, a space or an arrow. For a page without links, write: home ->"
    )


def _find_top(rows: Sequence[Cells], options: ReadOptions) -> tuple[int, bool]:
    """How many title rows there are, and whether a header follows them."""
    chosen = {
        name.strip().casefold()
        for name in (options.source_column, options.target_column)
        if name and not name.strip().isdecimal()
    }
    for index, cells in enumerate(rows[:MAX_TITLE_ROWS]):
        if headers.names_both_ends(cells) or (chosen and chosen <= {cell.casefold() for cell in cells}):
            return index, True
        if sum(map(is_url, cells)) >= 2:
            break
    first = next(index for index, cells in enumerate(rows) if _filled(cells) >= 2)
    if _looks_like_header(rows[first], rows[first + 1 :]):
        return first, True
    # Without a header, a lone cell at the top may be a title or a page without links.
    return next(i for i, cells in enumerate(rows) if i == first or _could_be_page(max(cells))), False


def _could_be_page(cell: str) -> bool:
    return is_url(cell) or " " not in cell


def _looks_like_header(first: Cells, rest: Sequence[Cells]) -> bool:
    """A header with unfamiliar names shows by being unlike the rows below it."""
    if any(map(is_url, first)):
        return False
    below = {cell for row in rest for cell in row}
    if sum(cell in below for cell in first[:2] if cell):
        return False
    if any(headers.link_columns(first)) or headers.best_match(first, headers.PAGE_NAMES[:2]):
        return True
    for column, cell in enumerate(first):
        values = [row[column] for row in rest if column < len(row) and row[column]]
        numbers_below = values and all(map(is_number, values)) and not any(map(is_number, first))
        if cell and (numbers_below or _mostly_urls(values)):
            return True
    return False


def _column_names(header: Cells, width: int) -> tuple[str, ...]:
    """A column goes by its number unless it has a name of its own."""
    if not header:
        return tuple(str(number) for number in range(1, width + 1))
    return tuple(
        name if name and header.count(name) == 1 and not name.isdecimal() else str(number)
        for number, name in enumerate(header, 1)
    )


def _choose_columns(
    header: Cells, columns: tuple[str, ...], values: Sequence[Cells], options: ReadOptions
) -> tuple[int, int]:
    sources, targets = headers.link_columns(header)
    if not (sources and targets):
        sources, targets = _by_content(header, values, sources, targets)
    usual = [*sources, *targets]
    if options.source_column:
        sources = [chosen_column(options.source_column, columns)]
    if options.target_column:
        targets = [chosen_column(options.target_column, columns)]
    if len(sources) != 1 or len(targets) != 1:
        raise AmbiguousColumns(_why_ambiguous(header, columns), columns)
    if sources == targets:
        if (options.source_column and options.target_column) or len(usual) != 2:
            raise AmbiguousColumns("The source and the target must be two different columns.", columns)
        # The user chose the usual target as the source, or the reverse.
        return usual[1], usual[0]
    return sources[0], targets[0]


def _by_content(
    header: Cells, values: Sequence[Cells], sources: list[int], targets: list[int]
) -> tuple[list[int], list[int]]:
    """Complete what the header says, if exactly two columns can hold pages."""
    filled = [column for column, cells in enumerate(values) if cells]
    urls = [column for column in filled if _mostly_urls(values[column])]
    names = [column for column in filled if not all(map(is_number, values[column]))]
    whole_numbers = [column for column in filled if all(map(str.isdecimal, values[column]))]

    if headers.best_match(header, headers.LINK_COUNT_NAMES):
        pair: list[int] = []
    elif len(urls) == 1 and not any(any(map(is_url, values[c])) for c in filled if c not in urls):
        pair = []  # URLs beside their titles or status codes
    elif len(filled) == 2:
        pair = filled
    elif len(urls) == 2 and not header:
        pair = urls
    else:
        pair = names or whole_numbers
    if len(pair) != 2 or not {*sources, *targets} <= {*pair}:
        return sources, targets
    if sources == pair[1:] or targets == pair[:1]:
        pair.reverse()
    return pair[:1], pair[1:]


def chosen_column(choice: str, columns: tuple[str, ...]) -> int:
    numbers = [str(number) for number in range(1, len(columns) + 1)]
    choice = choice.strip()
    if choice in columns:
        return columns.index(choice)
    for spellings in (numbers, [name.casefold() for name in columns]):
        if spellings.count(choice.casefold()) == 1:
            return spellings.index(choice.casefold())
    raise AmbiguousColumns(f"There is no column {choice!r}. The columns are {_listed(columns)}.", columns)


def _why_ambiguous(header: Cells, columns: tuple[str, ...]) -> str:
    if headers.best_match(header, headers.LINK_COUNT_NAMES):
        return (
            "This is a list of pages, not links: it only counts each page's links. "
            "In Screaming Frog, use Bulk Export > Links > All Inlinks."
        )
    return f"Can't tell the source and target columns. Choose them from {_listed(columns)}."


def _listed(columns: tuple[str, ...]) -> str:
    return ", ".join(map(excerpt, columns[:20])) + (", …" if len(columns) > 20 else "")


def _filled(cells: Cells) -> int:
    return sum(map(bool, cells))


def _mostly_urls(values: Cells) -> bool:
    return 2 * sum(map(is_url, values)) > len(values)
