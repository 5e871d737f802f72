"""A tournament's room, which also knows its entrants' names and its chat."""

import asyncio
from collections.abc import Sequence
from functools import partial

from samedeal.features.chat.chats import OpenChats
from samedeal.features.tournaments.audience import TournamentAudience
from samedeal.features.tournaments.logs import TournamentKeys, TournamentLogs
from samedeal.features.tournaments.moderated import overrides_of
from samedeal.infra.event_log import Presence
from samedeal.live.connection import Connection
from samedeal.live.names import imposed_changes
from samedeal.live.room import PendingBatch, Room
from samedeal.live.store import Store
from samedeal.tournament.events import Entered, Event
from samedeal.tournament.state import Tournament
from samedeal.tournament.views import named


class TournamentRoom(Room[Tournament, Event]):
    """`registered` says that other nodes send this one the tournament's news.

    `called_off` counts the void rounds whose races this node knows to have been cancelled.
    """

    audience: TournamentAudience
    keys: TournamentKeys
    _prepared_for = frozenset([Entered])

    def __init__(
        self, keys: TournamentKeys, logs: TournamentLogs, store: Store, chats: OpenChats
    ) -> None:
        super().__init__(keys, logs, TournamentAudience(keys.id, logs.clock.now, chats))
        self.registered = False
        self.called_off = 0
        self._players = store.players
        self._database = store.database
        self._chats = chats

    def close(self) -> None:
        super().close()
        self._chats.close(self.audience)

    async def _prepare_to_connect(self, player: str | None) -> None:
        await self._chats.enter(self._chats.tournament_venue(self.keys.id), self.audience, player)

    async def _catch_up(self) -> None:
        watched = bool(self.connections)
        presence: Presence | None = 0 if watched else "gone" if self.registered else None
        tail = await self._logs.catch_up(self.keys, self.head, presence)
        self.registered = watched
        await self._follow(tail)
        # A name may change at any time.
        names, [overrides] = await asyncio.gather(
            self._players.names(named(self.state)), overrides_of(self._database, [self.keys.id])
        )
        imposed = await imposed_changes(self._database, self.audience.names, names)
        self.audience.set_names(names, self.state, imposed)
        self.audience.set_overrides(overrides, self.state)

    async def _prepare(self, batch: PendingBatch[Tournament, Event]) -> None:
        await self._prepare_to_show(self.state, batch.events)

    async def _prepare_to_show(self, state: Tournament, events: Sequence[Event]) -> None:
        entering = {event.player for event in events if isinstance(event, Entered)}
        if unknown := (named(state) | entering) - self.audience.names.keys():
            self.audience.names |= await self._players.names(unknown)

    def _say(self, connection: Connection, text: str) -> None:
        self._chats.say(self.audience, connection, text, partial(self._said, connection, text))
