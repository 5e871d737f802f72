"""Indexes the races against ghosts, by ghost and by the ghost's owner."""

from collections.abc import Iterator

from samedeal.features.results.derived import Command, DerivedKey, DerivedStore
from samedeal.features.results.result import Result


def count_challenge(serial: int, result: Result) -> Iterator[Command]:
    if (against := result.against) is None:
        return
    challenger = result.runs[0].player
    yield "ZADD", _races(against.ghost), serial, serial
    yield "ZADD", _challengers(against.ghost), "NX", serial, challenger
    if against.ghost_place > 1:
        yield "ZADD", _defeats(against.ghost), serial, serial
    if challenger != against.owner:
        yield "ZADD", _received(against.owner), serial, serial


class ChallengeIndex:
    """Races are returned as the serials of their results, latest first."""

    def __init__(self, derived: DerivedStore) -> None:
        self._derived = derived

    async def tally(self, ghost: str) -> tuple[int, int]:
        """How often a ghost was raced, and how often beaten."""
        raced, beaten = await self._derived.read(
            ("ZCARD", _races(ghost)), ("ZCARD", _defeats(ghost))
        )
        return raced, beaten

    async def has_raced(self, player: str, ghost: str) -> bool:
        [serial] = await self._derived.read(("ZSCORE", _challengers(ghost), player))
        return serial is not None

    async def against(self, ghost: str, most: int) -> list[int]:
        return await self._latest(_races(ghost), most)

    async def received_by(self, owner: str, most: int) -> list[int]:
        """Other players' races against any of the owner's ghosts."""
        return await self._latest(_received(owner), most)

    async def _latest(self, key: DerivedKey, most: int) -> list[int]:
        [serials] = await self._derived.read(("ZRANGE", key, 0, most - 1, "REV"))
        return [int(serial) for serial in serials]


def _races(ghost: str) -> DerivedKey:
    return DerivedKey(f"ghost-races:{ghost}")


def _defeats(ghost: str) -> DerivedKey:
    return DerivedKey(f"ghost-defeats:{ghost}")


def _challengers(ghost: str) -> DerivedKey:
    return DerivedKey(f"ghost-challengers:{ghost}")


def _received(owner: str) -> DerivedKey:
    return DerivedKey(f"challenges:{owner}")
