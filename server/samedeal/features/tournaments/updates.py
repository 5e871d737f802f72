"""The part of a tournament that its socket streams, and what has changed of it. No input or output.

A round changes nearly every row, so a socket carries only the top of the table, the latest races
and matches, and the viewer's own row. The rest is one request away.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from samedeal.protocol.tournaments import TournamentUpdate
from samedeal.tournament.views import Parts

ROWS, RACES, MATCHES = 64, 128, 127

T = TypeVar("T")


def streamed(parts: Parts) -> Parts:
    return replace(
        parts,
        standings=parts.standings[:ROWS],
        races=parts.races[-RACES:],
        matches=parts.matches[-MATCHES:],
    )


def update(seq: int, old: Parts, new: Parts) -> TournamentUpdate | None:
    """None if nothing has changed."""
    order = [each.player for each in new.standings]
    changes = TournamentUpdate(
        seq,
        summary=None if new.summary == old.summary else new.summary,
        standings=_changed(old.standings, new.standings, lambda each: each.player),
        order=None if order == [each.player for each in old.standings] else order,
        races=_changed(old.races, new.races, lambda each: each.id),
        matches=_changed(old.matches, new.matches, lambda each: (each.round, each.group)),
    )
    return None if changes == TournamentUpdate(seq) else changes


def _changed(old: Sequence[T], new: Sequence[T], key: Callable[[T], Hashable]) -> list[T]:
    known = {key(each): each for each in old}
    return [each for each in new if known.get(key(each)) != each]
