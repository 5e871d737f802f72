"""The record of what moderators and the operator have done.

An action's facts name players by id. Its words, which may hold a name, are kept apart, so that an
erasure can delete them.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import structlog
from msgspec import Struct, json

from samedeal.features.moderation.lines import CopiedLine
from samedeal.infra.redis.database import Script
from samedeal.live.store import Store

MOST_ACTIONS = 100_000

_ACTIONS, _WORDS, _BY_PLAYER = (
    f"sd:{{moderation}}:{name}" for name in ("actions", "words", "words-by-player")
)
_ADD, _FORGET = Script(__package__, "add_action"), Script(__package__, "forget_words")

log = structlog.get_logger()

Kind: TypeAlias = Literal[
    "rename",
    "unlock",
    "ban",
    "unban",
    "erase",
    "link",
    "appoint",
    "remove_moderator",
    "unlist",
    "relist",
    "cancel",
    "end",
    "invite",
    "revoke",
    "dismiss",
    "delete_line",
]


class Actor(NamedTuple):
    """Who acts, which is None for the operator, and why."""

    by: str | None
    reason: str = ""


class Facts(Struct, frozen=True, omit_defaults=True):
    """`by` is None for the operator. A newer release may have written any `action`."""

    by: str | None
    action: str
    player: str | None = None
    race: str | None = None
    tournament: str | None = None
    invitation: str | None = None


class Words(Struct, frozen=True, omit_defaults=True):
    reason: str = ""
    old_name: str | None = None
    new_name: str | None = None
    lines: Sequence[CopiedLine] = ()


class Recorded(NamedTuple):
    id: str
    facts: Facts
    words: Words

    @property
    def at(self) -> int:
        return int(self.id.partition("-")[0])


NO_WORDS = Words()


class ActionLog:
    def __init__(self, store: Store) -> None:
        self._database = store.database

    async def add(self, by: str | None, action: Kind, words: Words = NO_WORDS, **on: str) -> None:
        """`on` has a `player`, a `race`, a `tournament` or an `invitation`."""
        facts = Facts(by, action, **on)
        text = b"" if words == NO_WORDS else json.encode(words)
        arguments = (json.encode(facts), text, facts.player or "", MOST_ACTIONS)
        await self._database.run(_ADD, (_ACTIONS, _WORDS, _BY_PLAYER), *arguments)
        if by:
            # A moderator could push their own actions out of the record, but not out of this.
            log.info("moderator_acted", by=by, action=action, **on)

    async def read(self, before: str | None, count: int) -> list[Recorded]:
        """The latest first."""
        last = f"({before}" if before else "+"
        entries = await self._database.call("XREVRANGE", _ACTIONS, last, "-", "COUNT", count)
        ids = [entry_id.decode() for entry_id, _ in entries]
        texts = await self._database.call("HMGET", _WORDS, *ids) if ids else []
        return [
            Recorded(
                each, json.decode(fields[1], type=Facts), json.decode(text or b"{}", type=Words)
            )
            for each, (_, fields), text in zip(ids, entries, texts, strict=True)
        ]

    async def forget_words_about(self, player: str) -> None:
        await self._database.run(_FORGET, (_WORDS, _BY_PLAYER), player)
