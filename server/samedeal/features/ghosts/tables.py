"""The tables of races against ghosts: for each ghost, and for each ghost's owner."""

from collections.abc import Iterator

from samedeal.features.results.log import Result
from samedeal.features.results.tables import Command, Table, Tables


def challenge_changes(position: int, result: Result) -> Iterator[Command]:
    if (against := result.against) is None:
        return
    challenger = result.runs[0].player
    yield "ZADD", _races(against.ghost), position, position
    yield "ZADD", _challengers(against.ghost), "NX", position, challenger
    if against.ghost_place > 1:
        yield "ZADD", _defeats(against.ghost), position, position
    if challenger != against.owner:
        yield "ZADD", _received(against.owner), position, position


class ChallengeTables:
    """A race is given as its position in the results, and the latest comes first."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    async def tally(self, ghost: str) -> tuple[int, int]:
        """How often a ghost was raced, and how often beaten."""
        raced, beaten = await self._tables.read(
            ("ZCARD", _races(ghost)), ("ZCARD", _defeats(ghost))
        )
        return raced, beaten

    async def has_raced(self, player: str, ghost: str) -> bool:
        [position] = await self._tables.read(("ZSCORE", _challengers(ghost), player))
        return position is not None

    async def against(self, ghost: str, most: int) -> list[int]:
        return await self._latest(_races(ghost), most)

    async def received_by(self, owner: str, most: int) -> list[int]:
        """Other players' races against any of the owner's ghosts."""
        return await self._latest(_received(owner), most)

    async def _latest(self, table: Table, most: int) -> list[int]:
        [positions] = await self._tables.read(("ZRANGE", table, 0, most - 1, "REV"))
        return [int(position) for position in positions]


def _races(ghost: str) -> Table:
    return Table(f"ghost-races:{ghost}")


def _defeats(ghost: str) -> Table:
    return Table(f"ghost-defeats:{ghost}")


def _challengers(ghost: str) -> Table:
    return Table(f"ghost-challengers:{ghost}")


def _received(owner: str) -> Table:
    return Table(f"challenges:{owner}")
