"""Reports and the record of actions, as one moderator may read and act on them."""

from samedeal.features.chat.storage import StoredChat
from samedeal.features.moderation.actions import ActionLog, Kind, Order, Recorded, Words
from samedeal.features.moderation.erasure import forget_if_erased
from samedeal.features.moderation.lines import CopiedLine, Lines
from samedeal.features.moderation.reports import Report, Reports
from samedeal.features.moderation.roles import standings
from samedeal.features.moderation.wire import (
    Action,
    Actions,
    Complaint,
    OpenReport,
    OpenReports,
)
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.protocol.views import NamedPlayer

REPORTS_SHOWN = ACTIONS_A_PAGE = 50


class Desk:
    """A line that is held back from the moderator is left out, with all that was said about it."""

    def __init__(self, store: Store, reports: Reports, actions: ActionLog, lines: Lines) -> None:
        self._store = store
        self._reports = reports
        self._actions = actions
        self._lines = lines

    async def reports(self, moderator: str) -> OpenReports:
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

    async def dismiss(self, order: Order, report_id: str) -> None:
        if report := await self._reports.find(report_id):
            await self._close(order, "dismiss", report)

    async def delete_line(self, order: Order, report_id: str) -> None:
        if report := await self._reports.find(report_id):
            if (copy := report.subject.copy) is None:
                raise Refusal.of("report_has_no_line")
            await StoredChat(self._store, copy.chat).delete(copy.line.id)
            await self._close(order, "delete_line", report)

    async def actions(self, moderator: str, before: str | None) -> Actions:
        found = await self._actions.read(before, ACTIONS_A_PAGE + 1)
        page = found[:ACTIONS_A_PAGE]
        held = await self._lines.held_from(moderator, (c for a in page for c in a.words.lines))
        ids = [*{player for a in page for player in (a.facts.by, a.facts.player) if player}]
        # A banned player's own name, since a list of bans is of no use without it.
        names = await self._store.players.names(ids)
        names |= {each.id: each.name for each in await standings(self._store.database, ids)}
        older = page[-1].id if found[ACTIONS_A_PAGE:] else None
        return Actions([_action(each, names, held) for each in page], older)

    async def _close(self, order: Order, action: Kind, report: Report) -> None:
        """Of two moderators who close it at once, one is recorded."""
        if await self._reports.close([report]):
            player, copy = report.subject.player, report.subject.copy
            words = Words(order.reason, report.subject.name, lines=(copy,) if copy else ())
            await self._actions.add(order.by, action, words, player=player)
            await forget_if_erased(self._store, player)


def _complaints(report: Report, names: dict[str, str]) -> list[Complaint]:
    complaints = (
        Complaint(NamedPlayer(by, names[by]), each.at, each.note)
        for by, each in report.complaints.items()
    )
    return sorted(complaints, key=lambda each: each.at)


def _action(recorded: Recorded, names: dict[str, str], held: set[CopiedLine]) -> Action:
    facts = recorded.facts
    words = recorded.words if held.isdisjoint(recorded.words.lines) else Words()
    return Action(
        id=recorded.id,
        at=recorded.at,
        by=NamedPlayer(facts.by, names[facts.by]) if facts.by else None,
        action=facts.action,
        player=NamedPlayer(facts.player, names[facts.player]) if facts.player else None,
        race=facts.race,
        tournament=facts.tournament,
        invitation=facts.invitation,
        reason=words.reason,
        old_name=words.old_name,
        new_name=words.new_name,
        lines=[each.quoted() for each in words.lines],
    )
