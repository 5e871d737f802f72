"""The search for a graded deal, as a worker process runs it."""

import secrets
from collections.abc import Iterator
from time import monotonic
from typing import NamedTuple

from samedeal.players import grading

_SLICE_S = 0.25


class Kind(NamedTuple):
    game: str
    grade: grading.Grade


def secret_seed() -> str:
    return secrets.token_hex(32)


def search_briefly(kind: Kind) -> str | None:
    """Tries shuffles for a moment. Each is independent, so any number of these make a search."""

    def candidates(until: float) -> Iterator[str]:
        while monotonic() < until:
            yield secret_seed()

    return grading.find_seed(*kind, candidates(monotonic() + _SLICE_S))
