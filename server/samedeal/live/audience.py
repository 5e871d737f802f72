"""The viewers of one race on this node, and what each of them is sent."""

from collections.abc import Callable, Collection, Iterator

from samedeal.live.chat import Chats
from samedeal.live.connection import Connection, EncodedMessage, rejection
from samedeal.live.spectators import SpectatorFanout
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_client import (
    Away,
    Rematch,
    Renamed,
    RoundTrips,
    ServerMessage,
    Snapshot,
    Watching,
)
from samedeal.race.events import Event
from samedeal.race.messages import messages_for
from samedeal.race.secrecy import may_see
from samedeal.race.state import Race
from samedeal.race.views import Context, snapshot


class RaceAudience:
    """A connection belongs to it from its first snapshot on, as a racer or as a spectator."""

    def __init__(self, race_id: str, now: Callable[[], int], chats: Chats) -> None:
        self.race_id = race_id
        self.away: set[str] = set()
        self.round_trips: dict[str, int] = {}
        self._now = now
        self._chats = chats
        self.names: dict[str, str] = {}
        self._stored_names: dict[str, str] = {}
        self._watching = 0
        self._rematch: str | None = None
        self._by_player: dict[str | None, dict[Connection, None]] = {}
        self._seated: dict[Connection, None] = {}
        self._spectators = SpectatorFanout()

    def __iter__(self) -> Iterator[Connection]:
        return iter([viewer for group in self._by_player.values() for viewer in group])

    @property
    def spectators(self) -> int:
        return len(self._spectators.offsets)

    @property
    def players(self) -> Collection[str | None]:
        return self._by_player.keys()

    def context(self) -> Context:
        return Context(
            self.race_id,
            self.names,
            self._now(),
            self._watching,
            self._rematch,
            self.away,
            self.round_trips,
        )

    def welcome(self, connection: Connection, race: Race) -> None:
        """Send a snapshot, and from then on the messages for a racer or for a spectator."""
        self._chats.follow(self, race)
        self._by_player.setdefault(connection.player, {})[connection] = None
        seated = connection.player in race.seat_of
        # Before the snapshot, so that the pong comes before any command that follows from it.
        connection.link.measure(seated and not race.over)
        if seated:
            self._spectators.discard(connection)
            self._seated[connection] = None
        else:
            self._seated.pop(connection, None)
            self._spectators.flush(connection)
            self._spectators.add(connection)
        connection.link.send(
            EncodedMessage([self._snapshot(race, connection.player, [connection.player])])
        )

    def remove(self, connection: Connection) -> None:
        self._spectators.discard(connection)
        self._seated.pop(connection, None)
        group = self._by_player.get(connection.player, {})
        group.pop(connection, None)
        if not group:
            self._by_player.pop(connection.player, None)

    def publish(self, before: Race, event: Event, race: Race) -> None:
        """Report an event to everybody. To the racer who moved, that is the acknowledgement."""
        if not (self._by_player or self.away):
            return
        if race.over:
            self._stop_measuring(race)
            self.set_names(self._stored_names, race)
        context = self.context()
        messages = messages_for(before, event, race, context)
        reseated = self._unseat(messages.reseated) if messages.reseated else ()

        public = EncodedMessage(messages.public)
        with_board = public if messages.with_board is None else EncodedMessage(messages.with_board)
        for player in race.seat_of:
            if group := self._by_player.get(player):
                message = (
                    with_board if may_see(race, player, messages.seat, context.now) else public
                )
                for connection in group:
                    connection.link.send(message)
        if self._spectators.offsets:
            self._spectators.send(
                with_board if may_see(race, None, messages.seat, context.now) else public
            )
        if messages.ended or before.status != race.status or before.host is not race.host:
            self._chats.follow(self, race)
        if messages.unsealed and self._spectators.offsets:
            self._spectators.send(EncodedMessage([self._snapshot(race, None, self._by_player)]))

        for connection in reseated:
            self.welcome(connection, race)
        for player in messages.ended:
            for connection in self._by_player.get(player, ()):
                self.welcome(connection, race)
        if self.away:
            # Only the next read adds to those who are away: a new racer's page is still loading.
            self.set_away(self.away & {*race.seat_of} if race.status == "waiting" else set(), race)

    def reject(self, connection: Connection, n: int | None, refusal: Refusal, race: Race) -> None:
        seat = next(
            (each for each in race.seats.values() if each.player == connection.player), None
        )
        table = seat.table if seat and race.dealt_out else None
        rejected = rejection(n, refusal)
        rejected.next_n = seat.commands + 1 if seat else None
        if table:
            rejected.board, rejected.redeals = table.board(), table.redeals
        self._spectators.flush(connection)
        connection.link.send(EncodedMessage([rejected]))

    def send_to(self, message: EncodedMessage, players: Collection[str]) -> None:
        for connection in self._connections_of(players):
            self._spectators.flush(connection)
            connection.link.send(message)

    def send_to_all(self, message: EncodedMessage, but: Collection[str] = ()) -> None:
        for connection in self._seated:
            if connection.player not in but:
                connection.link.send(message)
        if self._spectators.offsets:
            self._spectators.send(message, but=self._connections_of(but))

    def set_names(self, names: dict[str, str], race: Race, imposed: Collection[str] = ()) -> None:
        """A new name could tell a card, so during a race only those still racing get theirs.

        So do those who had theirs `imposed`.
        """
        known, self._stored_names = self.names, names
        if race.status == "racing":
            racing = {seat.player for seat in race.seats.values() if seat.status == "racing"}
            names = {
                player: name if player in racing or player in imposed else known.get(player, name)
                for player, name in names.items()
            }
        self.names = names
        for player in race.named & known.keys():
            if known[player] != names[player]:
                self._announce(Renamed(player, names[player], player in imposed))

    def set_watching(self, elsewhere: int) -> None:
        if (watching := self.spectators + elsewhere) != self._watching:
            self._watching = watching
            self._announce(Watching(watching))

    def set_rematch(self, rematch: str | None) -> None:
        if rematch and rematch != self._rematch:
            self._rematch = rematch
            self._announce(Rematch(rematch))

    def set_away(self, away: set[str], race: Race) -> None:
        if away != self.away:
            self.away = away
            self._announce(Away(sorted(race.seat_of[player] for player in away)))

    def set_round_trips(self, round_trips: dict[str, int], race: Race) -> None:
        if round_trips != self.round_trips:
            self.round_trips = round_trips
            seats = {race.seat_of[player]: ms for player, ms in round_trips.items()}
            self._announce(RoundTrips(seats))

    def _unseat(self, players: Collection[str]) -> list[Connection]:
        """Their connections, which get nothing more until they are welcomed again."""
        connections = self._connections_of(players)
        for connection in connections:
            self.remove(connection)
        for player in players:
            self.round_trips.pop(player, None)
        return connections

    def _stop_measuring(self, race: Race) -> None:
        self.set_round_trips({}, race)
        for connection in self._seated:
            connection.link.measure(False)

    def _announce(self, message: ServerMessage) -> None:
        self.send_to_all(EncodedMessage([message]))

    def _snapshot(
        self, race: Race, viewer: str | None, readers: Collection[str | None]
    ) -> Snapshot:
        return self._chats.complete(self, snapshot(race, viewer, self.context()), readers)

    def _connections_of(self, players: Collection[str]) -> list[Connection]:
        # A tournament's chat names a thousand players to each of its races.
        if len(players) > len(self._by_player):
            players = [each for each in self._by_player if each and each in players]
        return [each for player in players for each in self._by_player.get(player, ())]
