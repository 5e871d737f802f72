"""The viewers of one tournament on this node, and what each of them is sent."""

import asyncio
from collections.abc import Callable, Collection, Iterator

from msgspec.structs import replace

from samedeal.features.tournaments.moderated import Overrides
from samedeal.features.tournaments.updates import streamed, update
from samedeal.live.chat import Chats
from samedeal.live.connection import Connection, EncodedMessage, rejection
from samedeal.live.spectators import SpectatorFanout
from samedeal.protocol.errors import Refusal
from samedeal.protocol.tournaments import TournamentSnapshot, You
from samedeal.tournament.events import Event
from samedeal.tournament.state import Tournament
from samedeal.tournament.views import Parts, parts_of

# Events come in bursts, and a table costs much more than an event, so viewers get them together.
_SEND_AFTER_S = 0.05
_LONGER_FOR_EACH_ENTRANT_S = 0.0002


class TournamentAudience:
    def __init__(self, tournament_id: str, now: Callable[[], int], chats: Chats) -> None:
        self.names: dict[str, str] = {}
        self._id = tournament_id
        self._overrides = Overrides()
        self._now = now
        self._chats = chats
        self._viewers = SpectatorFanout()
        self._waiting: dict[Connection, None] = {}
        self._cached: tuple[Tournament, Parts] | None = None
        self._sent: Parts | None = None
        self._state: Tournament | None = None
        self._timer: asyncio.TimerHandle | None = None

    def __iter__(self) -> Iterator[Connection]:
        return iter([*self._viewers.offsets, *self._waiting])

    @property
    def players(self) -> Collection[str | None]:
        return {connection.player for connection in self}

    def parts(self, state: Tournament) -> Parts:
        if not (self._cached and self._cached[0] is state):
            parts, (name, unlisted) = parts_of(self._id, state, self.names), self._overrides
            listed = state.rules.listed and not unlisted
            summary = replace(parts.summary, name=name or state.rules.name, listed=listed)
            self._cached = state, replace(parts, summary=summary)
        return self._cached[1]

    def set_names(self, names: dict[str, str], state: Tournament, imposed: Collection[str]) -> None:
        """A new name could tell a card, so it waits for the end of the round, unless `imposed`."""
        if state.running_round:
            names = {p: n for p, n in names.items() if p in imposed or p not in self.names}
        if not names.items() <= self.names.items():
            self.names, self._cached = self.names | names, None
            self._send_soon(state)

    def set_overrides(self, overrides: Overrides, state: Tournament) -> None:
        if overrides != self._overrides:
            self._overrides, self._cached = overrides, None
            self._send_soon(state)

    def welcome(self, connection: Connection, state: Tournament) -> None:
        """Its snapshot goes out with the next update, so that later ones fit it."""
        self._viewers.flush(connection)
        self._viewers.discard(connection)
        self._waiting[connection] = None
        self._send_soon(state)

    def remove(self, connection: Connection) -> None:
        self._viewers.discard(connection)
        self._waiting.pop(connection, None)

    def publish(self, before: Tournament, event: Event, state: Tournament) -> None:
        # An update only adds and replaces, so it cannot take a round's matches back.
        if len(state.rounds) < len(before.rounds):
            for connection in self:
                self.welcome(connection, state)
        self._send_soon(state)

    def reject(
        self, connection: Connection, n: int | None, why: Refusal, state: Tournament
    ) -> None:
        self._send_to(connection, EncodedMessage([rejection(n, why)]))

    def send_to(self, message: EncodedMessage, players: Collection[str]) -> None:
        for connection in self._connections_of(players):
            self._send_to(connection, message)

    def send_to_all(self, message: EncodedMessage, but: Collection[str] = ()) -> None:
        if self._viewers.offsets:
            self._viewers.send(message, but=self._connections_of(but))

    def _connections_of(self, players: Collection[str]) -> list[Connection]:
        """Without those that wait for a snapshot, which will have all that they miss."""
        return [each for each in self._viewers.offsets if each.player in players]

    def _send_soon(self, state: Tournament) -> None:
        self._state = state
        if self._timer is None and (self._viewers.offsets or self._waiting):
            delay_s = _SEND_AFTER_S + _LONGER_FOR_EACH_ENTRANT_S * len(state.entrants)
            self._timer = asyncio.get_running_loop().call_later(delay_s, self._send)

    def _send(self) -> None:
        assert self._state
        seq, old, new = self._state.seq, self._sent, streamed(self.parts(self._state))
        self._timer, self._sent = None, new
        if old and self._viewers.offsets:
            if changes := update(seq, old, new):
                self._viewers.send(EncodedMessage([changes]))
            for connection in self._viewers.offsets:
                entry = new.entries.get(player := connection.player or "")
                if entry != old.entries.get(player):
                    self._send_to(connection, EncodedMessage([You(entry)]))
        for connection in self._waiting:
            self._viewers.add(connection)
            snapshot = TournamentSnapshot(seq, self._now(), new.view(connection.player))
            snapshot = self._chats.complete(self, snapshot, [connection.player])
            connection.link.send(EncodedMessage([snapshot]))
        self._waiting.clear()

    def _send_to(self, connection: Connection, message: EncodedMessage) -> None:
        self._viewers.flush(connection)
        connection.link.send(message)
