"""Which finished races each player had, as derived from the results.

A history is a string of serial numbers, in order. A race takes four bytes there, where a member of
a sorted set takes a hundred.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from samedeal.features.results.derived import Command, DerivedKey, DerivedStore
from samedeal.features.results.result import Result
from samedeal.records.practice import PLAYING_ON

Scope: TypeAlias = Literal["listed", "unlisted"]
SCOPES: tuple[Scope, ...] = ("listed", "unlisted")


def scope_of(result: Result) -> Scope:
    return "listed" if result.listed else "unlisted"


def add_to_histories(serial: int, result: Result) -> Iterator[Command]:
    # The run that it continues is there already.
    if result.policy == PLAYING_ON:
        return
    for run in result.runs:
        if not run.level:
            yield "APPEND", _history(scope_of(result), run.player), array("I", [serial]).tobytes()


class Histories:
    def __init__(self, derived: DerivedStore) -> None:
        self._derived = derived

    async def page(
        self, player: str, viewer: str | None, before: int | None, most: int
    ) -> list[int]:
        """The serials of the player's races that the viewer may know of, latest first."""
        keys = [_history("listed", player)]
        if viewer:
            keys += (_history("unlisted", each) for each in {player, viewer})
        [stored] = await self._derived.read(("MGET", *keys))
        histories: list[Sequence[int]] = [array("I", each or b"") for each in stored]
        if viewer and viewer != player:
            shorter, longer = sorted(histories[1:], key=len)
            histories[1:] = [sorted(set(shorter).intersection(longer))]
        found: list[int] = []
        for history in histories:
            end = bisect_left(history, before) if before else len(history)
            found += history[max(end - most, 0) : end]
        return sorted(found, reverse=True)[:most]


def _history(scope: Scope, player: str) -> DerivedKey:
    return DerivedKey(f"{scope}:{player}")
