"""One chat on this node: its copy of what is stored, kept up to date for its viewers."""

import asyncio

from samedeal.features.chat.audience import ChatAudience
from samedeal.features.chat.lines import EVERYBODY, LINE_LIFE_MS, Line, surplus
from samedeal.features.chat.rules import Moderation, require_allowed, rules_of
from samedeal.features.chat.storage import StoredChat
from samedeal.features.chat.venue import Venue
from samedeal.live.store import Store
from samedeal.race.state import Race


class ChatRoom:
    """It never takes a turn in a race's room to read or write, so no move waits for it."""

    def __init__(self, store: Store, venue: Venue) -> None:
        self.venue = venue
        self.stored = StoredChat(store, venue.id)
        self.audience = ChatAudience()
        self._clock = store.clock
        self._arriving: set[str | None] = set()
        self._lines: list[Line] = []
        self._moderation = Moderation()
        self._reading = asyncio.Lock()
        self._changes, self._changes_read = 1, 0
        self._rewritten_at = 0
        self._shown_until: float = float("inf")

    @property
    def stale(self) -> bool:
        return self._changes_read < self._changes

    def note_change(self) -> None:
        self._changes += 1

    def note_rewrite(self) -> None:
        """Lines that were read already may have changed."""
        self.note_change()
        self._rewritten_at = self._changes

    def has_silenced(self, player: str) -> bool:
        return player in self._moderation.silenced

    def expect(self, race_id: str | None, viewer: str | None) -> None:
        """A socket is about to get its first snapshot."""
        if self.venue.is_news(race_id, viewer, self._lines):
            self._arriving.add(viewer)
            self.note_change()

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
        assert self.audience.rules
        require_allowed(self.audience.rules, self.venue.terms(self._clock.now()), player, text)
        held_by = await self.venue.holds(player)
        dropped = surplus(self._lines, self.venue.guard)
        try:
            await self.stored.write(player, name, text, held_by, dropped)
        finally:
            # A write that failed may have been stored all the same.
            self.note_change()

    def follow(self, race_id: str, race: Race) -> None:
        """Take a state that the race's room has come to."""
        if self.venue.follow(race_id, race) and self._changes_read:
            self._show()

    def check_time(self) -> None:
        """Lines expire, and embargoes end, with no news."""
        now, rules = self._clock.now(), self.audience.rules
        lifted = rules and rules.why == "embargo" and not self.venue.terms(now).embargoed
        if lifted or now >= self._shown_until:
            self._show()

    async def _read(self) -> None:
        known = self._lines if self._rewritten_at <= self._changes_read else []
        lines, moderation = await self.stored.read(known)
        # After the lines, so that none of them is held by anything later than the venue knows of.
        arriving, self._arriving = self._arriving, set()
        await self.venue.read(lines, arriving | self.audience.viewers)
        self._lines, self._moderation = lines, moderation
        self._show()

    def _show(self) -> None:
        now, guard = self._clock.now(), self.venue.guard
        lines = [line for line in self._lines if now < line.at + LINE_LIFE_MS]
        self._shown_until = lines[0].at + LINE_LIFE_MS if lines else float("inf")
        public = (line for line in lines if guard.readers(line) is EVERYBODY)
        terms = self.venue.terms(now)
        self.audience.entrants = terms.entrants
        self.audience.show_rules(rules_of(terms, self._moderation, public))
        self.audience.show_lines(lines, guard)
