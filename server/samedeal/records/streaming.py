"""Reads a JSON object of any size, one part at a time.

Each part is parsed by `reader`, so a record inside a large file is read just as it is on its own.
ijson would not do: it reads half a surrogate pair as "?", so a changed file could pass as signed.
"""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import RECORD_BYTES
from samedeal.records.reader import (
    MOST_VALUES,
    after_space,
    count_values,
    not_json,
    not_text,
    read_value,
)
from samedeal.rules.errors import quoted

# A record is indented further inside another file than on its own.
PART_CHARACTERS = 2 * RECORD_BYTES

_PIECE_BYTES = 256 * 1024
# A word, a number or an escape that starts this near the end of the text may be cut off.
_MARGIN = 16


def read_object(
    chunks: Iterable[bytes], long_list: str, take: Callable[[Any], None]
) -> dict[str, Any]:
    """The object, with its `long_list` left empty. Each item of that is given to `take` instead."""
    text, fields, rest = _Text(_decoded(chunks)), dict[str, Any](), _Size()
    for _ in text.items("{", "}"):
        if text.peek() != '"':
            raise text.problem("Expecting property name enclosed in double quotes")
        key = text.value(rest)
        if key in fields:
            raise Refusal.of("repeated_key", key=quoted(key))
        text.skip(":")
        if key == long_list and text.peek() == "[":
            fields[key] = []
            for _ in text.items("[", "]"):
                take(text.value(_Size()))
        else:
            fields[key] = text.value(rest)
    if text.peek():
        raise text.problem("Extra data")
    return fields


class _Size:
    """Of what is held in memory together."""

    def __init__(self) -> None:
        self._characters = self._values = 0

    def require_room(self, text: str) -> None:
        too_long = self._characters + len(text) > PART_CHARACTERS
        if too_long or self._values + count_values(text) >= MOST_VALUES:
            raise Refusal.of("part_too_large")

    def add(self, text: str) -> None:
        self.require_room(text)
        self._characters += len(text)
        self._values += count_values(text) + 1


class _Text:
    """The part of a file that is being read. What lies before it is forgotten."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._text, self._at = "", 0
        self._lines_before = self._columns_before = 0

    def peek(self) -> str:
        """The next character but for white space, or nothing at the end of the file."""
        while (at := after_space(self._text, self._at)) == len(self._text):
            if not self._read_more(_Size()):
                return ""
        self._at = at
        return self._text[at]

    def skip(self, sign: str) -> None:
        if self.peek() != sign:
            raise self.problem(f"Expecting '{sign}' delimiter")
        self._at += 1

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each item of a list or an object, for the caller to read it."""
        self.skip(opening)
        if self.peek() != closing:
            yield
            while self.peek() != closing:
                self.skip(",")
                yield
        self.skip(closing)

    def value(self, size: _Size) -> Any:
        self.peek()
        while True:
            try:
                value, end = read_value(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_off = self._near_end(error.pos) or error.msg.startswith("Unterminated")
                if not (cut_off and self._read_more(size)):
                    raise self._refusal(error) from None
            else:
                if not (self._near_end(end) and self._read_more(size)):
                    size.add(self._text[self._at : end])
                    self._at = end
                    return value

    def problem(self, message: str) -> Refusal:
        return self._refusal(json.JSONDecodeError(message, self._text, self._at))

    def _refusal(self, error: json.JSONDecodeError) -> Refusal:
        error.colno += self._columns_before if error.lineno == 1 else 0
        error.lineno += self._lines_before
        return not_json(error, started=next(self._pieces, None) is None)

    def _near_end(self, position: int) -> bool:
        return position + _MARGIN > len(self._text)

    def _read_more(self, size: _Size) -> bool:
        """Doubles the unread text, so that a long value is parsed only a few times."""
        pieces = [self._text[self._at :]]
        size.require_room(pieces[0])
        wanted = len(pieces[0])
        while wanted >= 0 and (piece := next(self._pieces, None)):
            pieces.append(piece)
            wanted -= len(piece)
        if len(pieces) == 1:
            return False
        line_start = self._text.rfind("\n", 0, self._at) + 1
        self._columns_before = self._at - line_start + (0 if line_start else self._columns_before)
        self._lines_before += self._text.count("\n", 0, self._at)
        self._text, self._at = "".join(pieces), 0
        return True


def _decoded(chunks: Iterable[bytes]) -> Iterator[str]:
    """The first chunk must show the encoding, which takes four bytes."""
    pieces = (
        chunk[start : start + _PIECE_BYTES]
        for chunk in chunks
        for start in range(0, len(chunk), _PIECE_BYTES)
    )
    first, read = next(pieces, b""), 0
    decoder = codecs.getincrementaldecoder(json.detect_encoding(first))()
    for piece in chain([first], pieces, [b""]):
        read += len(piece)
        try:
            text = decoder.decode(piece, final=not piece)
        except UnicodeDecodeError as error:
            raise not_text(error, read - len(error.object)) from None
        if text:
            yield text
