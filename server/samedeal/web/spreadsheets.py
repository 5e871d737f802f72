"""Writes CSV in which a player's name is never taken for a formula."""

import csv
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from io import StringIO
from unicodedata import normalize

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_heading(columns: str) -> bytes:
    """Without the byte order mark at the start, Excel would not read the file as UTF-8."""
    return BOM_UTF8 + csv_rows([columns.split()])


def csv_rows(rows: Iterable[Sequence[object]]) -> bytes:
    text = StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and normalize("NFKC", value).startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value


def csv_time(at: int) -> str:
    return f"{datetime.fromtimestamp(at // 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"
