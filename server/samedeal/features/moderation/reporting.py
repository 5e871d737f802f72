"""Routes by which any player reports a name or a line of chat."""

from samedeal.features.moderation.erasure import forget_if_erased
from samedeal.features.moderation.lines import Lines
from samedeal.features.moderation.notes import checked_note
from samedeal.features.moderation.reports import RATE_KEYS, Reports, Subject
from samedeal.features.moderation.wire import NewReport, PlaceKind
from samedeal.live.store import Store
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.web.config import Config
from samedeal.web.feature import Feature
from samedeal.web.throttle import Limit

feature = Feature(__package__, keys_not_backed_up=[RATE_KEYS])


class Reporting:
    def __init__(self, store: Store, config: Config, reports: Reports, lines: Lines) -> None:
        self._store = store
        self._limited = config.rate_limits
        self._reports = reports
        self._lines = lines

    async def name(self, by: str, player_id: str, note: str) -> None:
        if (player := await self._store.players.find(player_id)) is None:
            raise Refusal.of("no_such_player")
        await self._add(Subject(player.id, player.name), by, note)

    async def line(self, by: str, kind: PlaceKind, place: str, line_id: str, note: str) -> None:
        copy = await self._lines.copy(kind, place, line_id, by)
        await self._add(Subject(copy.line.player, copy.line.name, copy), by, note)

    async def _add(self, subject: Subject, by: str, note: str) -> None:
        if subject.player == by:
            raise Refusal.of("own_report")
        await self._reports.add(subject, by, checked_note(note), self._limited)
        await forget_if_erased(self._store, subject.player)


@feature.post("/players/{player_id}/reports", limit=Limit.REPORTS)
async def report_name(
    reporting: Reporting, player_id: str, player: Player, body: NewReport
) -> None:
    """Report a player's name to the moderators."""
    await reporting.name(player.id, player_id, body.note)


@feature.post("/races/{race_id}/chat/{line_id}/reports", limit=Limit.REPORTS)
async def report_line(
    reporting: Reporting, race_id: str, line_id: str, player: Player, body: NewReport
) -> None:
    """Report a line of a race's chat to the moderators."""
    await reporting.line(player.id, "race", race_id, line_id, body.note)


@feature.post("/tournaments/{tournament_id}/chat/{line_id}/reports", limit=Limit.REPORTS)
async def report_tournament_line(
    reporting: Reporting, tournament_id: str, line_id: str, player: Player, body: NewReport
) -> None:
    """Report a line of a tournament's chat to the moderators."""
    await reporting.line(player.id, "tournament", tournament_id, line_id, body.note)
