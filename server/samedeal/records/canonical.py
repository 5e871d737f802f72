"""Canonical JSON (RFC 8785): the bytes that a signature covers."""

import json
from itertools import chain
from typing import Any

import msgspec
import rfc8785

from samedeal.records.reading import SAFE_INTEGER, levels


def canonical(value: object) -> bytes:
    """Raises `ValueError` for a number that no double comes near."""
    ordered = msgspec.json.encode(value, order="sorted")
    if all(map(_is_plain, levels(value))):
        return ordered
    return rfc8785.dumps(json.loads(ordered, parse_int=float))


def _is_plain(level: list[Any]) -> bool:
    """Whether sorted, compact JSON is canonical already, as it is for all that a server exports.

    `rfc8785` takes longer over an event than the rules do. The two differ only in how they write
    numbers other than small integers, and in how they sort keys beyond ASCII.
    """
    kinds = set(map(type, level))
    if float in kinds:
        return False
    if int in kinds and max([abs(each) for each in level if type(each) is int]) > SAFE_INTEGER:
        return False
    if dict not in kinds:
        return True
    keys = set(chain.from_iterable([each for each in level if type(each) is dict]))
    return all(map(str.isascii, keys))
