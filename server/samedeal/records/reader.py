"""Reads an uploaded file as text, and as JSON on which all parsers agree."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import NESTING, RECORD_BYTES
from samedeal.rules.errors import quoted

T = TypeVar("T")

# Twice as many as the largest race has. A limit on bytes is not enough: `[],` parses to 70 bytes.
MOST_VALUES = 2_000_000
SAFE_INTEGER = 2**53 - 1

_LONGEST_REASON = 200
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_MARKUP = re.compile(r"\s*<[!?A-Za-z]")
# How files start that are .xlsx, .ods, .docx or .zip; .xls or .doc; .rtf; and .pdf.
_DOCUMENT_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")
_CONTAINERS = frozenset((dict, list, tuple))


def read_text(data: bytes, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    if len(data) > RECORD_BYTES:
        raise Refusal.of("file_too_large", mib=RECORD_BYTES >> 20)
    if data.startswith(_DOCUMENT_STARTS):
        raise Refusal.of("file_is_document")
    try:
        return data.decode(json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        raise not_text(error) from None


def not_text(error: UnicodeDecodeError, bytes_before: int = 0) -> Refusal:
    if error.end == len(error.object) and error.reason.startswith(("unexpected", "truncated")):
        return Refusal.of("file_truncated")
    byte = bytes_before + error.start + 1
    return Refusal.of("file_not_text", encoding=error.encoding.upper(), byte=byte)


def refuse_markup(text: str) -> None:
    if _MARKUP.match(text):
        raise Refusal.of("file_is_web_page")


def read_json(text: str) -> Any:
    """Refuses what parsers disagree on, since two readers of a signed file must see one race."""
    if not text or text.isspace():
        raise Refusal.of("file_empty")
    refuse_markup(text)
    if count_values(text) > MOST_VALUES:
        raise Refusal.of("too_many_values", limit=MOST_VALUES)
    try:
        value, end = read_value(text, after_space(text, 0))
        if (end := after_space(text, end)) < len(text):
            raise json.JSONDecodeError("Extra data", text, end)
    except json.JSONDecodeError as error:
        raise not_json(error, started=text.lstrip().startswith(("{", "["))) from None
    return value


def read_value(text: str, start: int) -> tuple[Any, int]:
    """The value that starts there, and where it ends. Raises `JSONDecodeError` or `Refusal`."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_object, parse_float=_number, parse_constant=_number
    )
    try:
        value, end = decoder.raw_decode(text, start)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise Refusal.of("file_too_deep", limit=NESTING) from None
    except ValueError:
        raise Refusal.of("number_too_long") from None
    if next(islice(levels(value), NESTING + 1, None), None) is not None:
        raise Refusal.of("file_too_deep", limit=NESTING)
    try:
        msgspec.json.encode(value)
    except UnicodeEncodeError:
        raise Refusal.of("lone_surrogate") from None
    return value, end


def after_space(text: str, start: int) -> int:
    found = _NOT_SPACE.search(text, start)
    return found.start() if found else len(text)


def count_values(text: str) -> int:
    """At least as many as the text parses to."""
    return sum(map(text.count, ",[{"))


def read_as(value: object, shape: type[T], what: str) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise Refusal.of("wrong_shape", expected=what, problem=brief(str(error))) from None


def levels(value: object) -> Iterator[list[Any]]:
    """All that a JSON value holds, one depth after another, starting with the value itself."""
    level: list[Any] = [value]
    yield level
    while not _CONTAINERS.isdisjoint(map(type, level)):
        inner = [
            each.values() if type(each) is dict else each
            for each in level
            if type(each) in _CONTAINERS
        ]
        level = list(chain.from_iterable(inner))
        yield level


def brief(text: str) -> str:
    """Cut short a text that may quote the file at any length."""
    return text if len(text) <= _LONGEST_REASON else text[:_LONGEST_REASON] + "…"


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise Refusal.of("repeated_key", key=quoted(repeated))
    return fields


def _number(text: str) -> int | float:
    """Reads `1.0` and `1e0` as `1`, as a signature does. Some tools save whole numbers that way."""
    number = float(text)
    if not math.isfinite(number):
        raise Refusal.of("number_not_finite", text=quoted(text))
    return int(number) if number.is_integer() and abs(number) <= SAFE_INTEGER else number


def not_json(error: json.JSONDecodeError, started: bool) -> Refusal:
    """`started` says that the file began as JSON does, so that it may only be cut short."""
    rest = error.doc[error.pos :].strip()
    # A file that ends inside a word, such as `nu`, is blamed at the start of that word.
    ended = not set(rest) & set(",}]") or error.msg.startswith("Unterminated")
    if started and ended and error.msg != "Extra data":
        return Refusal.of("file_truncated")
    return Refusal.of(
        "file_not_json",
        problem=error.msg.removesuffix(" at"),
        line=error.lineno,
        column=error.colno,
        text=quoted(rest),
    )
