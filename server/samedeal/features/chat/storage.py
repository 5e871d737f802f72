"""Chats in Redis. A chat has an id, and knows nothing of races."""

import re
from collections.abc import Sequence
from typing import Any

from samedeal.features.chat.lines import LINE_LIFE_MS, Line
from samedeal.features.chat.rules import Moderation
from samedeal.infra.clock import DAY_MS
from samedeal.infra.keys import LogKeys, partition_key
from samedeal.infra.players import BANS, NAMES
from samedeal.infra.redis.database import Argument, Script
from samedeal.live.names import imposed_changes
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import REMEMBERED_PLAYERS

KEYS = r"\{(\d+|players)\}:chat(-\w+)?:.*"

LINES_AT_ONCE, SECONDS_A_LINE = 10, 2
MODERATION_LIFE_MS = 30 * DAY_MS
# In the news, in place of a writer's node: lines that were read already have changed.
REWRITTEN = "rewritten"

# Writers drop old lines as they go. This bound holds however many of them write at once.
_MOST_LINES = 1000
# An expired line goes with the next that is written, or else when that one would have expired.
_STORED_AT_MOST_MS = 2 * LINE_LIFE_MS
_OFF = "off"
_LINE_ID = re.compile("[0-9]{1,15}-[0-9]{1,9}")

_ADMIT, _DELETE, _MODERATE, _READ, _RENAME, _WRITE = (
    Script(__package__, name) for name in ("admit", "delete", "moderate", "read", "rename", "write")
)


def chat_channel(partition: int) -> str:
    """Every node hears of each change: the chat's id and, for a new line, the writer's node."""
    return partition_key(partition, "chat")


class StoredChat:
    """Its methods raise `Refusal`."""

    def __init__(self, store: Store, chat_id: str) -> None:
        keys = LogKeys("chat", chat_id)
        self.id = chat_id
        self._store = store
        self._keys = (keys.log, keys.own("chat-rules"))
        self._channel = chat_channel(keys.partition)

    async def read(self, known: list[Line]) -> tuple[list[Line], Moderation]:
        """Every line, oldest first. Those that are `known` are read again only after a deletion."""
        after = known[-1].id if known else "0-0"
        whole, entries, marks = await self._store.database.run(_READ, self._keys, after, len(known))
        lines = ([] if whole else known) + list(map(_line, entries))
        marked = {each.decode() for each in marks}
        return lines, Moderation(_OFF in marked, await self._store.players.names(marked - {_OFF}))

    async def admit(self, player: str, limited: bool) -> str:
        """Count a line against the player's rate, note where it goes, and give their name."""
        keys = (NAMES, BANS, f"sd:{{players}}:chat-rate:{player}", _chats_of(player))
        rate = (LINES_AT_ONCE, SECONDS_A_LINE * 1000 if limited else 0)
        name, wait_ms = await self._store.database.run(
            _ADMIT, keys, player, self.id, self._store.clock.now(), _STORED_AT_MOST_MS, *rate
        )
        if not name:
            raise Refusal.of("chat_barred")
        if wait_ms:
            raise Refusal.of(
                "chat_too_fast", burst=LINES_AT_ONCE, seconds=SECONDS_A_LINE, retry_after_ms=wait_ms
            )
        return str(name.decode())

    async def write(
        self, player: str, name: str, text: str, held_by: str, dropped: Sequence[str]
    ) -> None:
        """For a player who was just admitted."""
        expired = self._store.clock.now() - LINE_LIFE_MS
        line = (player, name, text, held_by)
        limits = (expired, LINE_LIFE_MS, _MOST_LINES)
        await self._change(_WRITE, *line, *limits, *dropped, node=self._store.node)
        # A ban or a moderator's rename that came in between has not found this line.
        names = await self._store.players.names([player])
        if names[player] != name and await self._store.players.barred([player]):
            await self.delete_all_by(player)
        elif await imposed_changes(self._store.database, {player: name}, names):
            await self.rename(player, names[player])

    async def find(self, line_id: str) -> Line | None:
        if not _LINE_ID.fullmatch(line_id):
            raise Refusal.of("chat_no_such_line")
        entries = await self._store.database.call("XRANGE", self._keys[0], line_id, line_id)
        return _line(entries[0]) if entries else None

    async def rename(self, player: str, name: str) -> None:
        await self._change(_RENAME, player, name, node=REWRITTEN)

    async def delete(self, line_id: str) -> None:
        if not _LINE_ID.fullmatch(line_id):
            raise Refusal.of("chat_no_such_line")
        await self._change(_DELETE, line_id, line_id, "")

    async def delete_all_by(self, player: str) -> None:
        await self._change(_DELETE, "-", "+", player)

    async def set_off(self, off: bool) -> None:
        await self._mark(_OFF, off)

    async def set_silenced(self, player: str, silenced: bool) -> None:
        await self._mark(player, silenced)

    async def _mark(self, mark: str, wanted: bool) -> None:
        limits = (REMEMBERED_PLAYERS, MODERATION_LIFE_MS)
        if not await self._change(_MODERATE, mark, int(wanted), _OFF, *limits):
            raise Refusal.of("chat_too_many_silenced", limit=REMEMBERED_PLAYERS)

    async def _change(self, script: Script, *arguments: Argument, node: str = "") -> Any:
        news = (self._channel, f"{self.id} {node}")
        return await self._store.database.run(script, self._keys, *news, *arguments)


async def chats_written_in(store: Store, player: str) -> list[StoredChat]:
    """Every chat that may still have a line of the player's."""
    chat_ids = await store.database.call("ZRANGE", _chats_of(player), 0, -1)
    return [StoredChat(store, each.decode()) for each in chat_ids]


def _chats_of(player: str) -> str:
    return f"sd:{{players}}:chat-index:{player}"


def _line(entry: tuple[bytes, list[bytes]]) -> Line:
    line_id, fields = entry[0].decode(), entry[1]
    player, name, text, held_by = (value.decode() for value in fields[1:8:2])
    return Line(line_id, int(line_id.partition("-")[0]), player, name, text, held_by)
