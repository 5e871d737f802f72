"""Routes by which a race's host moderates its chat. Lines are written on the race's socket."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from samedeal.features.chat.chats import OpenChats
from samedeal.features.chat.latest import latest_guard
from samedeal.features.chat.storage import KEYS, StoredChat, chats_written_in
from samedeal.infra.keys import is_id
from samedeal.live.hub import Hub
from samedeal.live.store import Store
from samedeal.protocol.api import Player
from samedeal.protocol.chat import ChatSwitch
from samedeal.protocol.errors import Refusal
from samedeal.race.host import require_host
from samedeal.race.series import origin_id
from samedeal.race.state import Race
from samedeal.web.config import Config
from samedeal.web.feature import Feature


async def _delete_lines_of(store: Store, player: str) -> None:
    for chat in await chats_written_in(store, player):
        await chat.delete_all_by(player)


feature = Feature(
    __package__,
    background=[OpenChats],
    keys_not_backed_up=[KEYS],
    barred_handlers=[_delete_lines_of],
)


class Moderating:
    def __init__(self, hub: Hub, chats: OpenChats, config: Config) -> None:
        self._hub = hub
        self._chats = chats
        self._config = config

    @asynccontextmanager
    async def chat(self, race_id: str, player: Player) -> AsyncIterator[tuple[StoredChat, Race]]:
        """A race's chat and its latest race, for the host of that one."""
        race = await self._hub.race(race_id)
        latest = (await latest_guard(self._hub, race_id, race)).race
        require_host(latest, player.id)
        if not self._config.chat:
            raise Refusal.of("chat_off")
        chat = StoredChat(self._hub.store, origin_id(race_id, race))
        yield chat, latest
        await self._chats.show_change(chat.id)


@feature.route("PATCH", "/races/{race_id}/chat")
async def switch_chat(
    moderating: Moderating, race_id: str, player: Player, body: ChatSwitch
) -> None:
    """Turn the chat off or on, for the race and its rematches. Its lines stay."""
    async with moderating.chat(race_id, player) as (chat, _):
        await chat.set_off(not body.on)


@feature.route("DELETE", "/races/{race_id}/chat/{line_id}")
async def delete_line(moderating: Moderating, race_id: str, line_id: str, player: Player) -> None:
    """Delete a line for everybody, unless it has gone already."""
    async with moderating.chat(race_id, player) as (chat, _):
        await chat.delete(line_id)


@feature.route("PUT", "/races/{race_id}/silenced/{player_id}")
async def silence(
    moderating: Moderating, store: Store, race_id: str, player_id: str, player: Player
) -> None:
    """Keep somebody from writing in the chat of the race and its rematches. Their lines stay."""
    async with moderating.chat(race_id, player) as (chat, race):
        if player_id in (player.id, race.host and race.host.owner):
            raise Refusal.of("chat_host_not_silenced")
        if not await store.players.find(player_id, even_banned=True):
            raise Refusal.of("no_such_player")
        await chat.set_silenced(player_id, True)


@feature.route("DELETE", "/races/{race_id}/silenced/{player_id}")
async def unsilence(moderating: Moderating, race_id: str, player_id: str, player: Player) -> None:
    """Let somebody who was silenced write again."""
    async with moderating.chat(race_id, player) as (chat, race):
        if not is_id(player_id):
            raise Refusal.of("no_such_player")
        # Somebody who was silenced may have come to stand in for the host.
        if race.host and player_id == player.id != race.host.owner:
            raise Refusal.of("chat_silenced")
        await chat.set_silenced(player_id, False)
