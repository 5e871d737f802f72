"""One chat on this node: its copy of what is stored, kept up to date for its viewers."""

import asyncio

from samedeal.features.chat.audience import ChatAudience
from samedeal.features.chat.latest import latest_guard
from samedeal.features.chat.lines import EVERYBODY, LINE_LIFE_MS, Guard, Line, surplus
from samedeal.features.chat.rules import Moderation, between_strangers, require_allowed, rules_of
from samedeal.features.chat.storage import StoredChat
from samedeal.live.hub import Hub
from samedeal.race.secrecy import embargoed
from samedeal.race.series import origin_id
from samedeal.race.state import Race


class ChatRoom:
    """It never takes a turn in a race's room to read or write, so no move waits for it."""

    def __init__(self, hub: Hub, race_id: str, race: Race) -> None:
        self.stored = StoredChat(hub.store, origin_id(race_id, race))
        self.audience = ChatAudience()
        self.guard = Guard(race_id, race)
        self._hub = hub
        self._lines: list[Line] = []
        self._moderation = Moderation()
        # None until the first race of the chat has been read.
        self._strangers = None if race.series.origin else between_strangers(race.policy)
        self._reading = asyncio.Lock()
        self._changes, self._changes_read = 1, 0
        self._shown_until: float = float("inf")

    @property
    def stale(self) -> bool:
        return self._changes_read < self._changes

    def note_change(self) -> None:
        self._changes += 1

    async def catch_up(self) -> None:
        """Read every change that has been noted. Those who wait together share a read."""
        wanted = self._changes
        async with self._reading:
            if self._changes_read < wanted:
                changes = self._changes
                await self._read()
                self._changes_read = changes

    async def write(self, player: str, text: str, limited: bool) -> None:
        """Raises `Refusal`."""
        name = await self.stored.admit(player, limited)
        # The race is read after the text and the name came, so it is as new as what they can tell.
        self.note_change()
        await self.catch_up()
        guard, rules = self.guard, self.audience.rules
        assert rules
        require_allowed(rules, guard.race, player, text)
        dropped = surplus(self._lines, guard)
        try:
            await self.stored.write(player, name, text, guard.holds(player), dropped)
        finally:
            # A write that failed may have been stored all the same.
            self.note_change()

    def follow(self, race_id: str, race: Race) -> None:
        """Take a state that the race's room has come to."""
        if race_id == self.guard.race_id and race is not self.guard.race:
            self.guard = Guard(race_id, race)
            if self._changes_read:
                self._show()

    def check_time(self) -> None:
        """Lines expire, and embargoes end, with no news."""
        now, rules = self._hub.store.clock.now(), self.audience.rules
        lifted = rules and rules.why == "embargo" and not embargoed(self.guard.race, now)
        if lifted or now >= self._shown_until:
            self._show()

    async def _read(self) -> None:
        if self._strangers is None:
            self._strangers = between_strangers((await self._hub.race(self.stored.id)).policy)
        lines, moderation = await self.stored.read(self._lines)
        # After the lines, so that none of them is held by a later race than this one.
        guard = await latest_guard(self._hub, self.guard.race_id, self.guard.race)
        self._lines, self._moderation, self.guard = lines, moderation, guard
        self._show()

    def _show(self) -> None:
        now, guard = self._hub.store.clock.now(), self.guard
        lines = [line for line in self._lines if now < line.at + LINE_LIFE_MS]
        self._shown_until = lines[0].at + LINE_LIFE_MS if lines else float("inf")
        public = (line for line in lines if guard.readers(line) is EVERYBODY)
        rules = rules_of(guard.race, bool(self._strangers), self._moderation, public, now)
        self.audience.show_rules(rules)
        self.audience.show_lines(lines, guard)
