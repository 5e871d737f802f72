"""Canonical JSON (RFC 8785): the bytes that a signature covers."""

import json
from itertools import chain

import msgspec
import rfc8785

from samedeal.records.reader import SAFE_INTEGER, levels


def canonical(value: dict[str, object]) -> bytes:
    """Raises `ValueError` for a number that is too large for a double.

    `rfc8785` alone would double the time to verify a record. Sorted, compact JSON differs from it
    only for fractions, very large integers and keys beyond ASCII, which no export has.
    """
    ordered = msgspec.json.encode(value, order="sorted")
    return ordered if _is_plain(value) else rfc8785.dumps(json.loads(ordered, parse_int=float))


def _is_plain(value: object) -> bool:
    for each in chain.from_iterable(levels(value)):
        if type(each) is int:
            if abs(each) > SAFE_INTEGER:
                return False
        elif type(each) is float or (type(each) is dict and not "".join(each).isascii()):
            return False
    return True
