"""Who has raced a ghost, and who came first, as derived from the results."""

from collections.abc import Iterator

from samedeal.features.ghosts.runs import RecordedRun, ghost_url
from samedeal.features.ghosts.wire import Challenge, GhostRaces, GhostTally
from samedeal.features.results.counted import CountedResults
from samedeal.features.results.derived import Command, DerivedKey, DerivedStore
from samedeal.features.results.result import Result
from samedeal.infra.players import Players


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


class ChallengeLists:
    def __init__(self, derived: DerivedStore, results: CountedResults, players: Players) -> None:
        self._derived = derived
        self._results = results
        self._players = players

    async def tally(self, ghost: str) -> GhostTally:
        counts = await self._derived.read(("ZCARD", _races(ghost)), ("ZCARD", _defeats(ghost)))
        return GhostTally(ghost_url(ghost), *counts)

    async def against(self, run: RecordedRun, viewer: str | None, most: int) -> GhostRaces:
        """Only the ghost's owner and racers get the list, since a replay shows the deal."""
        ghost, owner = run.ghost_id, run.race.seats[run.seat].player
        tally, races = await self.tally(ghost), None
        [has_raced] = await self._derived.read(("ZSCORE", _challengers(ghost), viewer or ""))
        if has_raced or viewer == owner:
            races = await self._latest(_races(ghost), most)
        return GhostRaces(tally.url, tally.raced, tally.beaten, races)

    async def received_by(self, owner: str, most: int) -> list[Challenge]:
        """Other players' races against any of the owner's ghosts."""
        return await self._latest(_received(owner), most)

    async def _latest(self, key: DerivedKey, most: int) -> list[Challenge]:
        [serials] = await self._derived.read(("ZRANGE", key, 0, most - 1, "REV"))
        results = (await self._results.by_serial([int(each) for each in serials])).values()
        names = await self._players.names({result.runs[0].player for result in results})
        return [
            Challenge(
                race=result.race,
                at=result.at,
                game=result.game,
                ghost_url=result.against.url,
                player=run.player,
                name=names[run.player],
                bot=run.bot,
                status=run.status,
                home=run.home,
                score=run.score,
                time_ms=run.time_ms,
                place=result.against.place,
                ghost_place=result.against.ghost_place,
            )
            for result in results
            for run in result.runs
            if result.against
        ]


def _races(ghost: str) -> DerivedKey:
    return DerivedKey(f"ghost-races:{ghost}")


def _defeats(ghost: str) -> DerivedKey:
    return DerivedKey(f"ghost-defeats:{ghost}")


def _challengers(ghost: str) -> DerivedKey:
    return DerivedKey(f"ghost-challengers:{ghost}")


def _received(owner: str) -> DerivedKey:
    return DerivedKey(f"challenges:{owner}")
