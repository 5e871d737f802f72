"""Stays connected to one tournament, and keeps the part of it that its socket streams."""

from typing import TypeAlias

from msgspec.structs import asdict, replace

from samedeal.protocol.to_client import Chat, ChatDeleted, ChatRulesChanged, Rejected
from samedeal.protocol.tournaments import (
    TournamentMessage,
    TournamentSnapshot,
    TournamentUpdate,
    TournamentView,
    You,
)
from samedeal_client.channel import Channel
from samedeal_client.http import Http
from samedeal_client.sockets import Reader
from samedeal_client.viewer_state import ViewerState

Message: TypeAlias = TournamentMessage | Chat | ChatDeleted | ChatRulesChanged | Rejected


class TournamentState(ViewerState):
    """`tournament` is replaced and never changed, so a caller may keep an earlier one."""

    def __init__(self, snapshot: TournamentSnapshot) -> None:
        super().__init__(snapshot.chat, snapshot.chat_rules)
        self.tournament = snapshot.tournament

    @property
    def over(self) -> bool:
        return self.tournament.status in ("finished", "cancelled")

    def apply(self, message: Message) -> None:
        match message:
            case TournamentUpdate():
                self.tournament = _updated(self.tournament, message)
            case You():
                self.tournament = replace(self.tournament, you=message.you)
            case Chat() | ChatDeleted() | ChatRulesChanged():
                self._chat_changed(message)


class TournamentChannel(Channel[TournamentState, Message]):
    _reader = Reader[Message](Message, "tournament")

    def __init__(self, http: Http, tournament_id: str) -> None:
        super().__init__(http, f"/tournaments/{tournament_id}")

    def _take(self, message: Message) -> bool:
        if isinstance(message, TournamentSnapshot):
            self.state = TournamentState(message)
        else:
            self.state.apply(message)
        self._tell_listeners(message)
        return True


def _updated(old: TournamentView, update: TournamentUpdate) -> TournamentView:
    rows = {each.player: each for each in (*old.standings, *update.standings)}
    order = [each.player for each in old.standings] if update.order is None else update.order
    races = {each.id: each for each in (*old.races, *update.races)}
    matches = {(each.round, each.group): each for each in (*old.matches, *update.matches)}
    return replace(
        old,
        **(asdict(update.summary) if update.summary else {}),
        standings=[rows[player] for player in order],
        races=[*races.values()],
        matches=[*matches.values()],
    )
