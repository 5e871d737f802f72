"""The record of actions, as one moderator may read it."""

from samedeal.features.moderation.actions import ActionLog, Recorded, Words
from samedeal.features.moderation.lines import CopiedLine, Lines
from samedeal.features.moderation.roles import standings
from samedeal.features.moderation.wire import (
    Action,
    Actions,
)
from samedeal.live.store import Store
from samedeal.protocol.views import NamedPlayer

ACTIONS_A_PAGE = 50


class ActionHistory:
    """An action on a line that is held back from the moderator comes without its words."""

    def __init__(self, store: Store, actions: ActionLog, lines: Lines) -> None:
        self._store = store
        self._actions = actions
        self._lines = lines

    async def page(self, moderator: str, before: str | None) -> Actions:
        found = await self._actions.read(before, ACTIONS_A_PAGE + 1)
        page = found[:ACTIONS_A_PAGE]
        held = await self._lines.held_from(moderator, (c for a in page for c in a.words.lines))
        ids = [*{player for a in page for player in (a.facts.by, a.facts.player) if player}]
        # A banned player's own name, since a list of bans is of no use without it.
        names = await self._store.players.names(ids)
        names |= {each.id: each.name for each in await standings(self._store.database, ids)}
        older = page[-1].id if found[ACTIONS_A_PAGE:] else None
        return Actions([_action(each, names, held) for each in page], older)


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
