"""Routes by which a race's host moderates its chat. Lines are written on the race's socket."""

from samedeal.features.chat.chats import OpenChats
from samedeal.features.chat.moderating import Moderating
from samedeal.features.chat.storage import KEYS, chats_written_in
from samedeal.features.chat.venue import Venue
from samedeal.live.hub import Hub
from samedeal.live.store import Store
from samedeal.protocol.api import Player
from samedeal.protocol.chat import ChatSwitch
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


class Venues:
    def __init__(self, hub: Hub, chats: OpenChats) -> None:
        self._hub = hub
        self._chats = chats

    async def of(self, race_id: str) -> Venue:
        return self._chats.venue_of(race_id, await self._hub.race(race_id))


@feature.route("PATCH", "/races/{race_id}/chat")
async def switch_chat(
    moderating: Moderating, venues: Venues, race_id: str, player: Player, body: ChatSwitch
) -> None:
    """Turn the chat off or on, for the race and its rematches. Its lines stay."""
    await moderating.switch(await venues.of(race_id), player.id, body.on)


@feature.route("DELETE", "/races/{race_id}/chat/{line_id}")
async def delete_line(
    moderating: Moderating, venues: Venues, race_id: str, line_id: str, player: Player
) -> None:
    """Delete a line for everybody, unless it has gone already."""
    await moderating.delete(await venues.of(race_id), player.id, line_id)


@feature.route("PUT", "/races/{race_id}/silenced/{player_id}")
async def silence(
    moderating: Moderating, venues: Venues, race_id: str, player_id: str, player: Player
) -> None:
    """Keep somebody from writing in the chat of the race and its rematches. Their lines stay."""
    await moderating.silence(await venues.of(race_id), player.id, player_id)


@feature.route("DELETE", "/races/{race_id}/silenced/{player_id}")
async def unsilence(
    moderating: Moderating, venues: Venues, race_id: str, player_id: str, player: Player
) -> None:
    """Let somebody who was silenced write again."""
    await moderating.unsilence(await venues.of(race_id), player.id, player_id)
