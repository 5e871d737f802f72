"""The chat of a race and its rematches, or of a tournament."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from samedeal.protocol import to_client as wire
from samedeal.protocol.api import Player
from samedeal.protocol.chat import ChatRules
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Say
from samedeal_client.channel import Channel
from samedeal_client.delivery import deliver
from samedeal_client.errors import Refused
from samedeal_client.viewer_state import ViewerState

_NO_CHAT = ChatRules("off", "site")


class Chat:
    """Add a player's id to `muted` to be shown none of their lines."""

    def __init__(
        self,
        channel: Channel[ViewerState, Any],
        muted: set[str],
        player: Callable[[], Awaitable[Player]],
    ) -> None:
        self.muted = muted
        self._channel = channel
        self._player = player
        self._author: str | None = None
        self._sending = asyncio.Lock()

    @property
    def lines(self) -> list[wire.Chat]:
        """The latest that this viewer may read, oldest first."""
        return [line for line in self._channel.state.chat if line.player not in self.muted]

    @property
    def rules(self) -> ChatRules:
        return self._channel.state.chat_rules or _NO_CHAT

    def __aiter__(self) -> AsyncIterator[wire.Chat]:
        """Each line from now on, once, also after the end. It never ends by itself."""
        return self._lines_after({line.id for line in self._channel.state.chat})

    async def say(self, text: str) -> wire.Chat:
        """Returns the line once it is stored. Raises `Refused`.

        After `chat_unavailable` it may have been stored all the same, so it is not sent again.
        """
        # The server would close the socket on a line that is too long for a frame.
        if len(text) > (limit := self.rules.characters):
            why = Refusal.of("chat_too_long", limit=limit)
            raise Refused(why.code, why.message, why.reason, why.values)
        async with self._sending:
            if self._author is None:
                self._author = (await self._player()).id
                await self._channel.use_current_token()
            earlier = {line.id for line in self._channel.state.chat}

            def stored() -> list[wire.Chat]:
                lines = self._channel.state.chat
                return [e for e in lines if e.player == self._author and e.id not in earlier]

            await deliver(self._channel, Say(text), stored)
            return stored()[0]

    async def _lines_after(self, seen: set[str]) -> AsyncIterator[wire.Chat]:
        """It goes by the state, so a line that came while the connection was lost is not missed."""

        def unseen() -> list[wire.Chat]:
            return [line for line in self._channel.state.chat if line.id not in seen]

        while True:
            await self._channel.until(unseen)
            for line in unseen():
                seen.add(line.id)
                if line.player not in self.muted:
                    yield line
