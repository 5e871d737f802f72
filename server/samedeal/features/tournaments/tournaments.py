"""Where routes, sockets and the runner get any tournament: from its room on this node."""

import asyncio
import secrets
from itertools import count
from typing import NoReturn

from samedeal.features.chat.chats import OpenChats
from samedeal.features.tournaments.logs import TournamentKeys, TournamentLogs
from samedeal.features.tournaments.room import TournamentRoom
from samedeal.features.tournaments.venue import TournamentVenue
from samedeal.infra.event_log import Head
from samedeal.infra.keys import new_id
from samedeal.live.hub import Hub
from samedeal.protocol.to_server import Sync
from samedeal.protocol.tournaments import TournamentView
from samedeal.tournament.commands import Command
from samedeal.tournament.events import FORMAT_VERSION, Created, Rules
from samedeal.tournament.state import Tournament
from samedeal.tournament.transitions import begin
from samedeal.tournament.views import round_views

# Nothing shows that the last news was lost. The read also renews this node's registration.
_REREAD_EVERY_S = 10
# Longer than the runner's pauses during a round, so that it does not fold the log each time.
_DROP_AFTER_S = 60


class Tournaments:
    """Its methods raise `Refusal`: `not_found`, `unavailable`, or the tournament's own."""

    def __init__(self, hub: Hub, logs: TournamentLogs, chats: OpenChats) -> None:
        self._hub = hub
        self._logs = logs
        self._rooms: dict[str, TournamentRoom] = {}
        self._idle_s: dict[str, int] = {}
        self._chats = chats
        chats.tournament_venue = self.venue

    async def create(self, organiser: str, rules: Rules) -> str:
        keys = TournamentKeys(new_id())
        lot = secrets.token_hex(32)
        created = Created(1, self._logs.clock.now(), FORMAT_VERSION, organiser, lot, rules)
        await self._logs.append(keys, Head(), [created], None, begin(created))
        return keys.id

    async def state(self, tournament_id: str) -> Tournament:
        """As it is now, secrets and all. Clients get only `view`."""
        return await self.room(tournament_id).ask(None, Sync())

    async def recent(self, tournament_id: str) -> Tournament:
        """With all that was stored by now. It costs one small read unless the room is behind."""
        stored = await self._logs.stored_head(TournamentKeys(tournament_id))
        room = self.room(tournament_id)
        return room.state if stored == bytes(room.head) else await self.state(tournament_id)

    def venue(self, tournament_id: str) -> TournamentVenue:
        return TournamentVenue(self._hub, self.recent, tournament_id)

    async def view(self, tournament_id: str, viewer: str | None) -> TournamentView:
        room = self.room(tournament_id)
        state = await room.ask(None, Sync())
        view = room.audience.parts(state).view(viewer)
        if viewer == state.created.organiser:
            view.rounds = round_views(state, with_seeds=True)
        return view

    async def command(self, tournament_id: str, player: str | None, command: Command) -> Tournament:
        """The tournament after the command is stored. Without a player, it is the server's."""
        return await self.room(tournament_id).ask(player, command)

    def room(self, tournament_id: str) -> TournamentRoom:
        """Use it before the next `await`: an idle room may be dropped."""
        if tournament_id not in self._rooms:
            room = TournamentRoom(
                TournamentKeys(tournament_id), self._logs, self._hub.store, self._chats
            )
            self._rooms[tournament_id] = self._hub.other_rooms[tournament_id] = room
        self._idle_s[tournament_id] = 0
        return self._rooms[tournament_id]

    async def run(self) -> NoReturn:
        seconds = count()
        while True:
            await asyncio.sleep(1)
            self._visit_rooms(next(seconds))

    def _visit_rooms(self, second: int) -> None:
        for tournament_id, room in tuple(self._rooms.items()):
            if room.connections:
                if room.stale or (hash(tournament_id) + second) % _REREAD_EVERY_S == 0:
                    room.refresh()
            elif not room.busy:
                self._idle_s[tournament_id] += 1
                if self._idle_s[tournament_id] > _DROP_AFTER_S or not room.head.length:
                    self._rooms.pop(tournament_id).close()
                    del self._hub.other_rooms[tournament_id], self._idle_s[tournament_id]
                elif room.registered:
                    room.refresh()
