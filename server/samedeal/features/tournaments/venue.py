"""A tournament as the venue of a chat: what this node knows of it and of its open races."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from time import monotonic

from samedeal.features.chat.lines import Line
from samedeal.features.chat.rules import Terms
from samedeal.features.tournaments.guard import UNKNOWN, Progress, RaceKey, TournamentGuard, key_of
from samedeal.features.tournaments.logs import race_id_for
from samedeal.infra.token_bucket import Rate, TokenBucket
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.protocol.errors import Refusal
from samedeal.race.state import Race
from samedeal.tournament.decisions import require_organiser
from samedeal.tournament.state import Group, Tournament

# How often a node reads races for viewers who wait for lines. Beyond that, the races take turns.
LOOKS = Rate(burst=64, per_second=32)


class TournamentVenue:
    """A node hears only of the logs that it has viewers of, so held lines are always polled for."""

    heard = False

    def __init__(
        self, hub: Hub, recent: Callable[[str], Awaitable[Tournament]], tournament_id: str
    ) -> None:
        self.id = tournament_id
        self._hub = hub
        self._recent = recent
        self._state: Tournament | None = None
        self._guard: TournamentGuard | None = None
        self._progress: dict[RaceKey, Progress] = {}
        self._looked_at: dict[RaceKey, float] = {}
        self._looks = TokenBucket(LOOKS)

    @property
    def guard(self) -> TournamentGuard:
        assert self._state
        if self._guard is None:
            self._guard = TournamentGuard(self._state, self._progress)
        return self._guard

    def terms(self, now: int) -> Terms:
        state = self.guard.state
        removed = {player for player, entrant in state.entrants.items() if entrant.removed}
        return Terms(
            hosts=(state.created.organiser,),
            racing=state.running_round is not None,
            removed=removed,
            entrants=state.entrants,
            moderator="organiser",
        )

    def require_moderator(self, player: str) -> None:
        require_organiser(self.guard.state, player)

    def is_news(self, race_id: str | None, viewer: str | None, lines: Sequence[Line]) -> bool:
        return any(viewer not in self.guard.readers(line) for line in lines)

    def follow(self, race_id: str, race: Race) -> bool:
        assignment = race.created.assignment
        assert assignment
        return self._note((assignment.number, assignment.players), race)

    async def read(self, lines: Sequence[Line] = (), viewers: Collection[str | None] = ()) -> None:
        state = await self._recent(self.id)
        if state is not self._state:
            self._state, self._guard = state, None
            wanted = {key_of(group) for group, _ in state.open_fixtures()}
            self._progress = {
                k: v for k, v in self._progress.items() if k in wanted or k[0] > state.seq
            }
            self._looked_at = {k: v for k, v in self._looked_at.items() if k in wanted}
        looks = []
        for group in self._worth_a_look(lines, viewers):
            if self._looks.spend():
                break
            looks.append(self._try_to_look(group, lines[-1].at))
        await asyncio.gather(*looks)

    async def holds(self, author: str) -> str:
        if group := self.guard.group_of(author):
            await self._look(group)
        return self.guard.holds(author)

    def _worth_a_look(self, lines: Sequence[Line], viewers: Collection[str | None]) -> list[Group]:
        """The races that keep lines from a viewer here, the longest unread first."""
        guard = self.guard
        kept_from = set[str]().union(*(guard.readers(line).but for line in lines))
        players = kept_from.intersection(viewers)
        groups = {key_of(group): group for group in map(guard.group_of, players) if group}
        due = (group for group in groups.values() if self._may_have_changed(group))
        return sorted(due, key=lambda group: self._looked_at.get(key_of(group), 0))

    def _may_have_changed(self, group: Group) -> bool:
        """A lobby is read for each new line, since only that shows that the line came first."""
        if not self.guard.progress_of(group).dealt:
            return True
        room = self._hub.rooms.get(group.fixtures[-1].race or "")
        return not (room and room.connections)

    async def _try_to_look(self, group: Group, newest_at: int) -> None:
        """A race that cannot be read holds its own players' lines, and nobody else's."""
        self._looked_at[key_of(group)] = monotonic()
        with suppress(Refusal):
            await self._look(group, newest_at)

    async def _look(self, group: Group, newest_at: int = 0) -> None:
        assert self._state
        race = None
        with suppress(NoSuchRace):
            race = await self._hub.recent(race_id_for(self._state, group))
        self._note(key_of(group), race, newest_at)

    def _note(self, key: RaceKey, race: Race | None, newest_at: int = 0) -> bool:
        known = self._progress.get(key, UNKNOWN)
        if (progress := known.after(race, newest_at)) == known:
            return False
        self._progress[key], self._guard = progress, None
        return True
