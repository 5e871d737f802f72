"""Finds the moves in a text: one after another, or in a table that a spreadsheet has saved."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import chain, islice
from typing import NamedTuple

from samedeal.protocol.errors import Refusal
from samedeal.records.reader import refuse_markup
from samedeal.rules.errors import NotationError, quoted
from samedeal.rules.moves import parse_move

MOST_CELLS = 500_000

# A header is looked for only this far down, and only in lines of a likely length.
_HEADER_LINES = 100
_HEADER_CHARACTERS = 2000
_DELIMITERS = ",;\t| "
_MOVE_HEADING = re.compile(r"moves?:?", re.I)
_NUMBER_HEADING = re.compile(r"(move[ _]?)?(#|n|no|nr|num|number|seq|step|index)\.?", re.I)

# A spreadsheet's error, such as `#N/A`, stands where a move is missing and so is no comment.
_ERROR = r"#(?:N/A|REF!|VALUE!|NAME\?)"
# A comment, or a move with its number if it has one: `12. t3-t5`, `12) t3-t5`, `12,"t3-t5"`.
_ENTRY = re.compile(
    rf'(?!{_ERROR})#[^\n]*+|(?:[0-9]++[.):]?+[\s,;|"]*+(?=[A-Za-z]))?+({_ERROR}|[^\s,;|"#]++)'
)
# In a table a comment has a space after its `#`, unlike the number `#12` or the error `#N/A`.
_COMMENT_ROW = re.compile(r"\s*# ")
# Editors turn a hyphen into a dash by themselves.
_DASH = re.compile("[\u2010-\u2014\u2212]")


class WrittenMove(NamedTuple):
    """`line` counts from 1, and is None for a move that came in a JSON list."""

    text: str
    line: int | None


class _Header(NamedTuple):
    line: int
    delimiter: str
    headings: list[str]


def moves_in(text: str) -> Iterator[WrittenMove]:
    """What stands where a move should, still to be parsed. Raises `Refusal` if that is unclear."""
    refuse_markup(text)
    text = _DASH.sub("-", text.removeprefix("\ufeff")).replace("\r\n", "\n").replace("\r", "\n")
    header = _find_header(text)
    if header is None:
        return _one_after_another(text, 1)
    body = "".join(text.split("\n", header.line)[header.line :])
    if len(header.headings) == 1:
        moves = _one_after_another(body, header.line + 1)
    else:
        moves = _move_column(body, header)
    if (first := next(moves, None)) is None:
        raise Refusal.of("no_moves_in_table", line=header.line)
    return chain([first], moves)


def _one_after_another(text: str, line: int) -> Iterator[WrittenMove]:
    counted_to = 0
    for entry in _ENTRY.finditer(text):
        if entry[1]:
            line += text.count("\n", counted_to, entry.start(1))
            counted_to = entry.start(1)
            yield WrittenMove(entry[1], line)


def _find_header(text: str) -> _Header | None:
    """The last line with a `move` heading before the first move. Those above it are a title."""
    header = None
    for number, line in enumerate(text.split("\n", _HEADER_LINES)[:_HEADER_LINES], 1):
        if len(line) > _HEADER_CHARACTERS or _starts_with_a_move(line):
            break
        for delimiter in _DELIMITERS:
            headings = _cells(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
            if any(map(_is_move, headings)) and header and header.delimiter == delimiter:
                return header
            # `#,move` is a header, and `# move by move` a comment.
            is_comment = line.lstrip().startswith("#") and (delimiter == " " or headings[0] != "#")
            if not is_comment and any(map(_MOVE_HEADING.fullmatch, headings)):
                header = _Header(number, delimiter, headings)
                break
    return header


def _starts_with_a_move(line: str) -> bool:
    """A title such as "Draw three" does not count."""
    words = [each.text for each in islice(_one_after_another(line, 1), 2)]
    return bool(words) and _is_move(words[0]) and ("-" in words[0] or _is_move(words[-1]))


def _move_column(body: str, header: _Header) -> Iterator[WrittenMove]:
    if body.count(header.delimiter) + body.count("\n") > MOST_CELLS:
        raise Refusal.of("too_many_cells", limit=MOST_CELLS)
    column, *rivals = _columns(header, _MOVE_HEADING)
    if rivals:
        raise Refusal.of("repeated_move_column", line=header.line)
    numbers = _columns(header, _NUMBER_HEADING)[:1]
    # Beside numbered moves, a column with a heading of its own may hold moves too, such as hints.
    named = {i for i, heading in enumerate(header.headings) if heading and header.delimiter != " "}
    expected = {column} | (named if numbers else set())
    numbering = _Numbering()
    for line, row in _filled_rows(body, header):
        move = row.get(column, "")
        for index, cell in row.items():
            is_stray = (
                (index not in expected and _is_move(cell)) if move else _starts_with_a_move(cell)
            )
            if is_stray:
                raise Refusal.of(
                    "move_outside_column", line=line, move=quoted(cell), header=header.line
                )
        if numbers:
            numbering.check(line, row.get(numbers[0], ""), move)
        if move.startswith("#"):
            yield WrittenMove(move, line)
        else:
            yield from _one_after_another(move, line)


class _Numbering:
    """Catches rows that were sorted, and a move that was left out."""

    def __init__(self) -> None:
        self._last = -1
        self._line_without_move: int | None = None

    def check(self, line: int, number: str, move: str) -> None:
        if not move:
            # Harmless after the last move, in a sheet that was numbered beforehand.
            if number.isdecimal():
                self._line_without_move = self._line_without_move or line
        elif self._line_without_move:
            raise Refusal.of("line_without_move", line=self._line_without_move)
        elif digits := re.sub("[^0-9]", "", number)[:18]:
            if int(digits) <= self._last:
                raise Refusal.of("line_out_of_order", line=line, number=quoted(number))
            self._last = int(digits)


def _filled_rows(body: str, header: _Header) -> Iterator[tuple[int, dict[int, str]]]:
    """Each row's first line, and the cells that say something by their columns."""
    rows = csv.reader(
        StringIO(body), delimiter=header.delimiter, skipinitialspace=True, strict=True
    )
    line = header.line + 1
    try:
        for row in rows:
            # Dashes alone are a rule under the header, or stand for an empty cell.
            cells = {i: cell for i, cell in enumerate(_cells(row)) if cell.strip("-:")}
            if cells and not _COMMENT_ROW.match(row[0]):
                yield line, cells
            line = header.line + rows.line_num + 1
    except csv.Error:
        raise Refusal.of("malformed_table", line=line) from None


def _cells(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row]


def _columns(header: _Header, heading: re.Pattern[str]) -> list[int]:
    return [index for index, text in enumerate(header.headings) if heading.fullmatch(text)]


def _is_move(text: str) -> bool:
    try:
        parse_move(text)
    except NotationError:
        return False
    return True
