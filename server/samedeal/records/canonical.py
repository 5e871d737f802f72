"""Canonical JSON (RFC 8785): the bytes that a signature covers."""

import json
import re
from itertools import chain

import msgspec
import rfc8785

from samedeal.records.reading import levels

# In this outline of compact JSON every digit is a 0, and every value follows a colon.
_OUTLINE = bytes.maketrans(b"123456789,[", b"000000000::")
_UNUSUAL_NUMBER = re.compile(rb":-?0(?:0{15}|0*+[.e])")


def canonical(value: dict[str, object]) -> bytes:
    """Raises `ValueError` for a number that no double comes near.

    `rfc8785` takes longer over an event than the rules do, so it is kept for the values that need
    it. Sorted, compact JSON differs from it only in how it writes numbers other than integers of
    up to 15 digits, and in how it sorts keys beyond ASCII. No export has either.
    """
    ordered = msgspec.json.encode(value, order="sorted")
    if _UNUSUAL_NUMBER.search(ordered.translate(_OUTLINE)) or not (
        ordered.isascii() or _has_ascii_keys(value)
    ):
        return rfc8785.dumps(json.loads(ordered, parse_int=float))
    return ordered


def _has_ascii_keys(value: object) -> bool:
    objects = [each for level in levels(value) for each in level if type(each) is dict]
    return all(map(str.isascii, set(chain.from_iterable(objects))))
