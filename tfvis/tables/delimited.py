"""Splits delimited text into rows, and finds its delimiter and its header.

The csv module is of no use here: after a lone quote it reads the following rows as one cell.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from tfvis.tables.columns import MISSING, role_of

Row = list[str]

MAX_COLUMNS = 1000
SAMPLE_ROWS = 200
# Ties go to the earlier: texts hold commas far more often than tabs.
_DELIMITERS = "\t;|,"
_TITLE_ROWS = 10
_LINE = re.compile(".*")


def split_rows(text: str, delimiter: str) -> Iterator[Row]:
    """Rows of unstripped cells. A quote that opens no well-formed cell is part of the text."""
    cell = _cell_pattern(delimiter)
    empty_rows = re.compile(rf"[ \t\n{delimiter}]*(?:\n|\Z)|")
    # What each column's cells look like, from lines that are surely outside quotes.
    familiar = {
        (column, _form(value))
        for line in re.sub('"[^"]*"?', '"', text[: 2**18]).split("\n")
        if '"' not in line
        for column, value in enumerate(line.split(delimiter, MAX_COLUMNS))
    }
    start = 0
    while (start := _match(empty_rows, text, start).end()) < len(text):
        line_end = _match(_LINE, text, start).end()
        line, end = text[start:line_end], line_end
        if '"' not in line:
            row = line.split(delimiter, MAX_COLUMNS)
        else:
            row, end = _read_row(cell, text, start)
            if end > line_end and _swallows_rows(row, text[start:end], cell, familiar):
                row, end = _read_row(cell, line, 0)[0], line_end
        yield row
        start = min(end + 1, len(text))


def find_delimiter(text: str, *, expected: bool) -> str | None:
    """None for one text a line. Where no table is `expected`, only tabs or a header make one."""
    scores = {}
    for delimiter in _DELIMITERS:
        rows = list(islice(split_rows(text, delimiter), SAMPLE_ROWS))
        split = [row for row in rows if len(row) > 1]
        if not split:
            continue
        alike = Counter(map(len, split)).most_common(1)[0][1] / len(rows)
        header = find_named_header([[cell.strip() for cell in row] for row in rows])
        names = [] if header is None else rows[header]
        named = len(names) > 1 and any(_is_bare_name(name.strip()) for name in names)
        if delimiter == "\t":
            plausible = alike == 1 or 2 * sum(bool(row[0].strip()) for row in split) > len(rows)
        else:
            # Under a lone name such as "text", the commas belong to the texts.
            one_column = len(rows[0]) == 1 and _is_bare_name(rows[0][0].strip())
            regular = 2 * len(split) > len(rows) and not _is_prose(split)
            plausible = expected and regular and not one_column
            named = named and (expected or (regular and not names[1].startswith(" ")))
        if named or plausible:
            scores[delimiter] = (named, alike)
    return max(scores, key=scores.__getitem__, default=None)


def single_column(text: str) -> Iterator[Row]:
    """The rows of a CSV file whose texts may be quoted but have no delimiter between them."""
    return split_rows(text, "\0")


def find_header(rows: Sequence[Row], header: bool | None) -> tuple[int, bool, list[str]]:
    """How many title rows there are, whether a header follows them, and what to tell the user."""
    position = None if header is False else find_named_header(rows)
    notes = []
    if position is None and header:
        position = _first_full_row(rows)
    elif position is None and header is None:
        position = _guess_header(rows)
        if position is None:
            notes.append("No header was found, so the first row was read as data.")
        else:
            notes.append(f"The row with {max(rows[position], key=len)[:40]!r} looks like a header.")
    titles = position or 0
    if position is None and header is None:
        undivided = [n for n, row in enumerate(rows) if len(row) == 1]
        titles = len(undivided) if undivided == list(range(_first_full_row(rows))) else 0
    if titles:
        title = next(filter(None, rows[0]))
        notes.append(f"Skipped {titles} title row(s), starting with {title[:40]!r}.")
    return titles, position is not None, notes


def find_named_header(rows: Sequence[Row]) -> int | None:
    """The position of a row of conventional column names, with at most a title above it."""
    if all(len(trimmed(row)) == 1 for row in rows):
        names = [n for n, row in enumerate(rows[:3]) if _is_bare_name(row[0])]
        return names[-1] if names else None
    for position, row in enumerate(rows[:_TITLE_ROWS]):
        if any(map(_is_number, row)):
            continue
        needed = 1 if position == _first_full_row(rows) else 2
        if sum(map(_is_bare_name, row)) > 1 or (
            sum(bool(role_of(cell)) for cell in row) >= needed
            and any(map(_is_bare_name, row))
            and _stands_out(row, rows[position + 1 :])
        ):
            return position
    return None


def _guess_header(rows: Sequence[Row]) -> int | None:
    """The position of a row that is unlike those below it, such as words above numbers."""
    position = _first_full_row(rows)
    row, below = rows[position], rows[position + 1 :]
    if not (all(map(_could_be_name, row)) and _stands_out(row, below)):
        return None
    for column, name in enumerate(row):
        kinds = [_kind(other[column]) for other in below if any(other[column : column + 1])]
        if name and kinds and _kind(name) not in kinds:
            classes = len(row) > 1 and " " not in kinds and 2 * len(set(kinds)) <= len(kinds)
            if classes or set(kinds) == {"0"}:
                return position
    return position if len(row) > 1 and all(map(role_of, row)) else None


def _first_full_row(rows: Sequence[Row]) -> int:
    """The position of the first row that is too wide to be a title."""
    usual = Counter(len(trimmed(row)) for row in rows).most_common(1)[0][0]
    for position, row in enumerate(rows[:_TITLE_ROWS]):
        filled = sum(map(bool, row))
        if len(trimmed(row)) >= max(usual, 2) or 2 * filled > max(usual, 2):
            return position
    return 0


def trimmed(row: Row) -> Row:
    """Without the empty cells at its end."""
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]


def _cell_pattern(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf' *+"((?:[^"]++|"")*+)" *+(?![^{delimiter}\n])|[^{delimiter}\n]*')


def _match(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str]:
    match = pattern.match(text, start)
    assert match, "these patterns also match the empty string"
    return match


def _read_row(cell: re.Pattern[str], text: str, start: int) -> tuple[Row, int]:
    """The row at `start`, and where it ends."""
    row = []
    while True:
        match = _match(cell, text, start)
        row.append(match[0] if match[1] is None else match[1].replace('""', '"'))
        start = match.end() + 1
        if text[match.end() : start] in ("", "\n") or len(row) > MAX_COLUMNS:
            return row, match.end()


def _swallows_rows(
    row: Row, source: str, cell: re.Pattern[str], familiar: set[tuple[int, str]]
) -> bool:
    """Whether two lone quotes met by chance: most of the lines are rows in their own right."""
    own = {(column, _form(value)) for column, value in enumerate(row) if "\n" not in value}
    columns = {column for column, _ in own}
    lines = [line for line in source.split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS] if line.strip()]
    whole = 0
    for line in lines:
        cells = _read_row(cell, line, 0)[0]
        if own and len(cells) == len(row):
            forms = {(column, _form(cells[column])) for column in columns}
            telling = any(form.strip() for _, form in forms)  # Any line has phrases and gaps.
            whole += telling and forms - own <= familiar
    return 2 * whole > len(lines)


def _kind(cell: str) -> str:
    """All phrases are alike (" "), and so are numbers, dates and IDs ("0"). A word is itself."""
    cell = cell[:100].strip()
    digits = sum(map(str.isdigit, cell))
    if " " in cell:
        return "0" if 2 * digits > len(cell) else " "
    return "0" if digits else cell.casefold()


def _form(cell: str) -> str:
    """Like `_kind`, but the 500 of "1,500" does not pass for a label of one digit."""
    kind = _kind(cell)
    return re.sub(r"\d", "0", cell[:100].strip()) if kind == "0" else kind


def _is_prose(rows: Sequence[Row]) -> bool:
    """Whether the delimiter is punctuation: a space follows it, and it sets off no short field."""
    if 2 * sum(row[1].startswith(" ") and row[-1].startswith(" ") for row in rows) <= len(rows):
        return False
    edges = ([row[0] for row in rows], [row[-1] for row in rows])
    return not any(all(_kind(cell) != " " for cell in edge) for edge in edges)


def _stands_out(row: Row, below: Sequence[Row]) -> bool:
    """A name does not come again in its column, as a label does."""
    names = [cell.casefold() for cell in row]
    return not any(
        name and name == cell.casefold()
        for other in below
        if trimmed(other) != trimmed(row)
        for name, cell in zip(names, other, strict=False)
    )


def _is_bare_name(cell: str) -> bool:
    """`review` or `review text`, but not `great review`."""
    return bool(role_of(cell)) and all(map(role_of, cell.split())) and cell[-1].isalpha()


def _could_be_name(cell: str) -> bool:
    """A few words, or a form's question."""
    short = len(cell.split()) <= 3 and not cell.endswith((".", "!"))
    return (short or cell.endswith("?")) and not _is_number(cell) and not MISSING.fullmatch(cell)


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d[\d.,]*", cell))
