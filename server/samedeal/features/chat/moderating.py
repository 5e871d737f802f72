"""What a race's host or a tournament's organiser can do to its chat."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from samedeal.features.chat.chats import OpenChats
from samedeal.features.chat.storage import StoredChat
from samedeal.features.chat.venue import Venue
from samedeal.infra.keys import is_id
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.web.config import Config


class Moderating:
    """Its methods raise `Refusal`. `by` is the player who asks."""

    def __init__(self, store: Store, chats: OpenChats, config: Config) -> None:
        self._store = store
        self._chats = chats
        self._config = config

    async def switch(self, venue: Venue, by: str, on: bool) -> None:
        async with self._chat(venue, by) as chat:
            await chat.set_off(not on)

    async def delete(self, venue: Venue, by: str, line_id: str) -> None:
        async with self._chat(venue, by) as chat:
            await chat.delete(line_id)

    async def silence(self, venue: Venue, by: str, player: str) -> None:
        async with self._chat(venue, by) as chat:
            if player in (by, self._owner(venue)):
                raise Refusal.of("chat_host_not_silenced")
            if not await self._store.players.find(player, even_banned=True):
                raise Refusal.of("no_such_player")
            await chat.set_silenced(player, True)

    async def unsilence(self, venue: Venue, by: str, player: str) -> None:
        async with self._chat(venue, by) as chat:
            if not is_id(player):
                raise Refusal.of("no_such_player")
            # Somebody who was silenced may have come to stand in for the host.
            if player == by != self._owner(venue):
                raise Refusal.of("chat_silenced", moderator="host")
            await chat.set_silenced(player, False)

    def _owner(self, venue: Venue) -> str:
        return venue.terms(self._store.clock.now()).hosts[-1]

    @asynccontextmanager
    async def _chat(self, venue: Venue, by: str) -> AsyncIterator[StoredChat]:
        await venue.read()
        venue.require_moderator(by)
        if not self._config.chat:
            raise Refusal.of("chat_off")
        yield StoredChat(self._store, venue.id)
        await self._chats.show_change(venue.id)
