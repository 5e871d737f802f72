"""Closes a socket once its token is no longer good, whichever node or command ended it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from samedeal.infra.players import Players
from samedeal.infra.redis.database import Unavailable
from samedeal.live.connection import Link
from samedeal.protocol.to_client import Close

_CHECK_EVERY_S = 3
# Few enough that a move which shares their batch of commands is not held up.
_TOKENS_AT_ONCE = 250


class SignedInSockets:
    def __init__(self, players: Players) -> None:
        self._players = players
        self._links: dict[str, list[Link]] = {}

    @contextmanager
    def watch(self, hashed_token: str, link: Link) -> Iterator[None]:
        links = self._links.setdefault(hashed_token, [])
        links.append(link)
        try:
            yield
        finally:
            links.remove(link)
            if not links:
                del self._links[hashed_token]

    def close(self, hashed_tokens: list[str]) -> None:
        for link in [link for each in hashed_tokens for link in self._links.get(each, ())]:
            link.close(Close.UNAUTHORIZED)

    async def run(self) -> NoReturn:
        while True:
            await asyncio.sleep(_CHECK_EVERY_S)
            tokens = list(self._links)
            with suppress(Unavailable):
                for at in range(0, len(tokens), _TOKENS_AT_ONCE):
                    self.close(
                        await self._players.refused_tokens(tokens[at : at + _TOKENS_AT_ONCE])
                    )
