"""A race and its rematches as the venue of a chat. Only the latest of them can be running."""

from collections.abc import Collection, Sequence

from samedeal.features.chat.lines import Line, RaceGuard
from samedeal.features.chat.rules import Terms, between_strangers, terms_of
from samedeal.infra.keys import RaceKeys
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.race.host import require_host
from samedeal.race.series import origin_id
from samedeal.race.state import Race


class RaceVenue:
    def __init__(self, hub: Hub, race_id: str, race: Race) -> None:
        self.id = origin_id(race_id, race)
        self.guard = RaceGuard(race_id, race)
        self._hub = hub
        # None until the first race of the chat has been read.
        self._strangers = None if race.series.origin else between_strangers(race.policy)

    @property
    def heard(self) -> bool:
        """A race that has no viewer here sends no news here."""
        room = self._hub.rooms.get(self.guard.race_id)
        return bool(room and room.connections)

    def terms(self, now: int) -> Terms:
        return terms_of(self.guard.race, bool(self._strangers), now)

    def require_moderator(self, player: str) -> None:
        require_host(self.guard.race, player)

    def is_news(self, race_id: str | None, viewer: str | None, lines: Sequence[Line]) -> bool:
        return race_id != self.guard.race_id

    def follow(self, race_id: str, race: Race) -> bool:
        if changed := race_id == self.guard.race_id and race is not self.guard.race:
            self.guard = RaceGuard(race_id, race)
        return changed

    async def read(self, lines: Sequence[Line] = (), viewers: Collection[str | None] = ()) -> None:
        if self._strangers is None:
            self._strangers = between_strangers((await self._hub.race(self.id)).policy)
        self.guard = await _latest_guard(self._hub, self.guard.race_id, self.guard.race)

    async def holds(self, author: str) -> str:
        return self.guard.holds(author)


async def _latest_guard(hub: Hub, race_id: str, race: Race) -> RaceGuard:
    """For the latest race as it is stored now, from any race of the chat in any state."""
    # A rematch may have been cancelled and made anew, so the search starts at the race before it.
    start = (race.series.origin and race.series.previous) or race_id
    latest_id, latest = await _last_rematch(hub, start)
    if origin_id(latest_id, latest) != origin_id(race_id, race):
        # The rematch of a daily deal, or one from before there was chat, has a chat of its own.
        return RaceGuard(race_id, await hub.recent(race_id))
    return RaceGuard(latest_id, latest)


async def _last_rematch(hub: Hub, race_id: str) -> tuple[str, Race]:
    """It follows the links alone, so that it folds no race but the last."""
    finished = race_id
    while True:
        while linked := await hub.store.logs.rematch_of(RaceKeys(race_id)):
            finished, race_id = race_id, linked
        try:
            race = await hub.recent(race_id)
        except NoSuchRace:
            # A cancelled rematch expires.
            return finished, await hub.race(finished)
        if not (race.cancelled and race.cancelled.replaced_by):
            return race_id, race
        race_id = race.cancelled.replaced_by
