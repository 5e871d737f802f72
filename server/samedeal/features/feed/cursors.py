"""A place in the result log, as callers hold it. Pure."""

import re
from typing import NamedTuple

from samedeal.infra.keys import derived_id
from samedeal.protocol.errors import Refusal

# Long enough to catch a mistake, and too short to give away an unlisted race's id.
_CHECK_LENGTH = 4
_CURSOR = re.compile(f"([1-9][0-9]{{0,11}})-([0-9a-z]{{{_CHECK_LENGTH}}})")


class Cursor(NamedTuple):
    """The last result that was passed. `check` tells it from another with that serial number."""

    serial: int
    check: str

    def __str__(self) -> str:
        return f"{self.serial}-{self.check}" if self.serial else "0"


START = Cursor(0, "")


def cursor_at(serial: int, race_id: str) -> Cursor:
    return Cursor(serial, derived_id(f"cursor:{race_id}")[:_CHECK_LENGTH])


def read_cursor(text: str) -> Cursor:
    if text in ("", str(START)):
        return START
    if match := _CURSOR.fullmatch(text):
        return Cursor(int(match[1]), match[2])
    raise Refusal.of("not_a_cursor")
