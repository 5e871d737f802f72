"""Copies of chat lines. A copy is held back from a racer for just as long as its line is."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from samedeal.features.chat.chats import OpenChats
from samedeal.features.chat.lines import EVERYBODY, LINE_LIFE_MS, Line
from samedeal.features.chat.storage import StoredChat
from samedeal.features.chat.venue import Venue
from samedeal.features.moderation.wire import PlaceKind, QuotedLine
from samedeal.features.tournaments.tournaments import Tournaments
from samedeal.features.tournaments.venue import TournamentVenue
from samedeal.live.hub import Hub
from samedeal.protocol.errors import Refusal
from samedeal.race.views import race_url
from samedeal.tournament.views import tournament_url


class CopiedLine(Struct, frozen=True):
    """`place` is the id of its tournament, or else of the race on whose page it was read."""

    kind: PlaceKind
    place: str
    chat: str
    line: Line

    def quoted(self) -> QuotedLine:
        url = (race_url if self.kind == "race" else tournament_url)(self.place)
        return QuotedLine(self.line.name, self.line.text, self.line.at, url)


class Lines:
    def __init__(self, hub: Hub, chats: OpenChats, tournaments: Tournaments) -> None:
        self._hub = hub
        self._chats = chats
        self._tournaments = tournaments

    async def copy(self, kind: PlaceKind, place: str, line_id: str, reader: str) -> CopiedLine:
        """A line that is held back from the reader is refused like one that is not there."""
        venue = await self._venue(kind, place)
        line = await StoredChat(self._hub.store, venue.id).find(line_id)
        await venue.read([line] if line else [], [reader])
        if not line or line.at + LINE_LIFE_MS <= self._hub.store.clock.now():
            raise Refusal.of("line_gone")
        if reader not in (readers := venue.guard.readers(line)):
            raise Refusal.of("line_gone")
        # A line that is free stays so, and its copy never needs its race to be read again.
        line = replace(line, held_by="") if readers is EVERYBODY else line
        if isinstance(venue, TournamentVenue):
            kind, place = "tournament", venue.id
        return CopiedLine(kind, place, venue.id, line)

    async def held_from(self, reader: str, copies: Iterable[CopiedLine]) -> set[CopiedLine]:
        by_chat: dict[str, list[CopiedLine]] = {}
        for copy in copies:
            if copy.line.held_by:
                by_chat.setdefault(copy.chat, []).append(copy)
        return {copy for group in by_chat.values() for copy in await self._held(reader, group)}

    async def _held(self, reader: str, copies: list[CopiedLine]) -> list[CopiedLine]:
        """They are of one chat. While it cannot be told whether its race is over, all are held."""
        lines = sorted((each.line for each in copies), key=lambda line: line.at)
        try:
            venue = await self._venue(copies[0].kind, copies[0].chat)
            await venue.read(lines, [reader])
        except Refusal as refusal:
            return [] if refusal.code == "not_found" else copies
        return [each for each in copies if reader not in venue.guard.readers(each.line)]

    async def _venue(self, kind: PlaceKind, place: str) -> Venue:
        if kind == "race":
            return self._chats.venue_of(place, await self._hub.race(place))
        await self._tournaments.recent(place)
        return self._tournaments.venue(place)
