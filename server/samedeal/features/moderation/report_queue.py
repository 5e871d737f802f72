"""The open reports, as one moderator may read and act on them."""

from samedeal.features.chat.storage import StoredChat
from samedeal.features.moderation.actions import ActionLog, Actor, Kind, Words
from samedeal.features.moderation.erasure import forget_if_erased
from samedeal.features.moderation.lines import Lines
from samedeal.features.moderation.reports import Report, Reports
from samedeal.features.moderation.roles import standings
from samedeal.features.moderation.wire import (
    Complaint,
    OpenReport,
    OpenReports,
)
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.protocol.views import NamedPlayer

REPORTS_SHOWN = 50


class ReportQueue:
    """A line that is held back from the moderator is left out, with all that was said about it."""

    def __init__(self, store: Store, reports: Reports, actions: ActionLog, lines: Lines) -> None:
        self._store = store
        self._reports = reports
        self._actions = actions
        self._lines = lines

    async def read(self, moderator: str) -> OpenReports:
        stored = await self._reports.all()
        held = await self._lines.held_from(
            moderator, filter(None, (r.subject.copy for r in stored))
        )
        readable = [each for each in stored if each.subject.copy not in held]
        readable.sort(key=lambda each: (-len(each.complaints), each.first_at))
        shown = readable[:REPORTS_SHOWN]
        accused = await standings(self._store.database, [each.subject.player for each in shown])
        players = {each.id: each for each in accused}
        names = await self._store.players.names({by for each in shown for by in each.complaints})
        reports = [
            OpenReport(
                id=subject.id,
                player=players[subject.player],
                name=subject.name,
                line=subject.copy.quoted() if subject.copy else None,
                complaints=_complaints(report, names),
            )
            for report in shown
            if (subject := report.subject).player in players
        ]
        return OpenReports(reports, len(readable))

    async def dismiss(self, actor: Actor, report_id: str) -> None:
        if report := await self._reports.find(report_id):
            await self._close(actor, "dismiss", report)

    async def delete_line(self, actor: Actor, report_id: str) -> None:
        if report := await self._reports.find(report_id):
            if (copy := report.subject.copy) is None:
                raise Refusal.of("report_has_no_line")
            await StoredChat(self._store, copy.chat).delete(copy.line.id)
            await self._close(actor, "delete_line", report)

    async def _close(self, actor: Actor, action: Kind, report: Report) -> None:
        """Of two moderators who close it at once, one is recorded."""
        if await self._reports.close([report]):
            player, copy = report.subject.player, report.subject.copy
            words = Words(actor.reason, report.subject.name, lines=(copy,) if copy else ())
            await self._actions.add(actor.by, action, words, player=player)
            await forget_if_erased(self._store, player)


def _complaints(report: Report, names: dict[str, str]) -> list[Complaint]:
    complaints = (
        Complaint(NamedPlayer(by, names[by]), each.at, each.note)
        for by, each in report.complaints.items()
    )
    return sorted(complaints, key=lambda each: each.at)
