"""Who has raced a ghost, and who came first, as one viewer may see it."""

from collections.abc import Sequence

from samedeal.features.ghosts.challenge_index import ChallengeIndex
from samedeal.features.ghosts.runs import ghost_url
from samedeal.features.ghosts.wire import Challenge, GhostRaces, GhostTally
from samedeal.features.results.counted import CountedResults
from samedeal.infra.players import Players


class ChallengeLists:
    def __init__(self, index: ChallengeIndex, results: CountedResults, players: Players) -> None:
        self._index = index
        self._results = results
        self._players = players

    async def tally(self, ghost: str) -> GhostTally:
        return GhostTally(ghost_url(ghost), *await self._index.tally(ghost))

    async def against(self, ghost: str, owner: str, viewer: str | None, most: int) -> GhostRaces:
        """Only the ghost's owner and racers get the list, since a replay shows the deal."""
        tally, races = await self.tally(ghost), None
        if viewer and (viewer == owner or await self._index.has_raced(viewer, ghost)):
            races = await self._described(await self._index.against(ghost, most))
        return GhostRaces(tally.url, tally.raced, tally.beaten, races)

    async def received_by(self, owner: str, most: int) -> list[Challenge]:
        return await self._described(await self._index.received_by(owner, most))

    async def _described(self, serials: Sequence[int]) -> list[Challenge]:
        results = (await self._results.by_serial(serials)).values()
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
