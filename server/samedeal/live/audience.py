"""The viewers of one race on this node, and what each of them is sent."""

from collections.abc import Iterator
from typing import cast, get_args

from samedeal.live.link import EncodedMessage
from samedeal.live.spectators import SpectatorFanout
from samedeal.live.viewer import Viewer
from samedeal.protocol.errors import Refusal, RejectionCode
from samedeal.protocol.to_client import Rejected, ServerMessage
from samedeal.race.news import News
from samedeal.race.secrecy import may_see
from samedeal.race.state import Race
from samedeal.race.views import Context, snapshot

_REJECTION_CODES = get_args(RejectionCode)


class Audience:
    """A viewer belongs to it from its first snapshot on."""

    def __init__(self) -> None:
        self._by_player: dict[str | None, dict[Viewer, None]] = {}
        self._spectators = SpectatorFanout()

    def __bool__(self) -> bool:
        return bool(self._by_player)

    def __iter__(self) -> Iterator[Viewer]:
        return iter([viewer for group in self._by_player.values() for viewer in group])

    def __contains__(self, viewer: Viewer) -> bool:
        return viewer in self._by_player.get(viewer.player, ())

    @property
    def spectators(self) -> int:
        return len(self._spectators)

    def welcome(self, viewer: Viewer, race: Race, context: Context) -> None:
        """Send a snapshot, and from then on the news for a racer or for a spectator."""
        self._by_player.setdefault(viewer.player, {})[viewer] = None
        if viewer.player in race.seat_of:
            self._spectators.discard(viewer)
        else:
            self._spectators.flush(viewer)
            self._spectators.add(viewer)
        viewer.link.send(EncodedMessage([snapshot(race, viewer.player, context)]))

    def remove(self, viewer: Viewer) -> None:
        self._spectators.discard(viewer)
        group = self._by_player.get(viewer.player, {})
        group.pop(viewer, None)
        if not group:
            self._by_player.pop(viewer.player, None)

    def publish(self, news: News, race: Race, context: Context) -> None:
        reseated: list[Viewer] = []
        for player in news.reseated:
            reseated += self._by_player.get(player, ())
        for viewer in reseated:
            self.remove(viewer)

        blind = EncodedMessage(news.blind)
        sighted = blind if news.sighted is None else EncodedMessage(news.sighted)
        for player in race.seat_of:
            if group := self._by_player.get(player):
                parcel = sighted if may_see(race, player, news.seat, context.now) else blind
                for viewer in group:
                    viewer.link.send(parcel)
        if self._spectators:
            self._spectators.send(sighted if may_see(race, None, news.seat, context.now) else blind)
            if news.unsealed:
                self._spectators.send(EncodedMessage([snapshot(race, None, context)]))

        for viewer in reseated:
            self.welcome(viewer, race, context)
        for player in news.ended:
            for viewer in self._by_player.get(player, ()):
                viewer.link.send(EncodedMessage([snapshot(race, player, context)]))

    def announce(self, message: ServerMessage, race: Race, context: Context) -> None:
        self.publish(News([message]), race, context)

    def reject(self, viewer: Viewer, n: int | None, refusal: Refusal, race: Race) -> None:
        seat = next((each for each in race.seats.values() if each.player == viewer.player), None)
        table = seat.table if seat and race.dealt_out else None
        # The lobby's refusals have codes of their own over HTTP, but not on the socket.
        code = refusal.code if refusal.code in _REJECTION_CODES else "not_racing"
        rejected = Rejected(
            n=n,
            code=cast(RejectionCode, code),
            message=refusal.message,
            next_n=seat.commands + 1 if seat else None,
            board=table.board() if table else None,
            redeals=table.redeals if table else None,
            retry_after_ms=refusal.retry_after_ms,
        )
        self._spectators.flush(viewer)
        viewer.link.send(EncodedMessage([rejected]))
