"""What a moderator or the operator can do to a player. Each action is safe to repeat."""

import re
from collections.abc import Iterable

from samedeal.features.accounts.links import MAILED_LINK_LIFE_MS, DeviceLinks
from samedeal.features.accounts.wire import DeviceLink
from samedeal.features.chat.storage import chats_written_in
from samedeal.features.moderation.actions import ActionLog, Actor, Kind, Words
from samedeal.features.moderation.erasure import forget_if_erased
from samedeal.features.moderation.reports import Report, Reports
from samedeal.features.moderation.roles import set_moderator, standings
from samedeal.features.moderation.wire import PlayerStanding
from samedeal.infra.keys import is_id
from samedeal.infra.tokens import link_of
from samedeal.live.names import announce_name
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import ERASED_NAME, checked_name

_MOST_LINES_RECORDED = 5


class PlayerActions:
    """Its methods raise `Refusal`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._players = store.players
        self._actions = ActionLog(store)
        self._reports = Reports(store)

    async def find(self, player_id: str) -> PlayerStanding:
        found = await standings(self._store.database, [player_id] if is_id(player_id) else [])
        if not found:
            raise Refusal.of("no_such_player")
        return found[0]

    async def rename(self, actor: Actor, player: PlayerStanding, text: str) -> None:
        """The player cannot change the name until it is unlocked."""
        name = checked_name(text)
        await self._players.rename_and_lock(player.id, name)
        await self._record(actor, "rename", player, new_name=name)
        for chat in await chats_written_in(self._store, player.id):
            await chat.rename(player.id, name)
        await announce_name(self._store.database, player.id)
        about = await self._reports_about(player)
        await self._reports.close(each for each in about if not each.subject.copy)

    async def unlock(self, actor: Actor, player: PlayerStanding) -> None:
        await self._players.unlock_name(player.id)
        await self._record(actor, "unlock", player)

    async def ban(self, actor: Actor, player: PlayerStanding) -> None:
        """It closes the reports about the player, and those that nobody else has made."""
        _require_authority(actor, player)
        # Or any other moderator could give the role back, by lifting the ban.
        await set_moderator(self._store.database, player.id, False)
        await self._players.set_banned(player.id, True)
        about = await self._reports_about(player)
        await self._record(actor, "ban", player, about)
        alone = (
            each for each in await self._reports.all() if each.complaints.keys() == {player.id}
        )
        await self._reports.close([*about, *alone])

    async def unban(self, actor: Actor, player: PlayerStanding) -> None:
        await self._players.set_banned(player.id, False)
        await self._record(actor, "unban", player)
        await announce_name(self._store.database, player.id)

    async def erase(self, actor: Actor, player: PlayerStanding) -> None:
        _require_authority(actor, player)
        await self._players.erase(player.id)
        name = rf"(?<!\w){re.escape(player.name)}(?!\w)"
        reason = re.sub(name, ERASED_NAME, actor.reason, flags=re.IGNORECASE)
        await self._actions.add(actor.by, "erase", Words(reason), player=player.id)

    async def link(self, actor: Actor, player: PlayerStanding, origin: str) -> DeviceLink:
        """It is recorded first, so that none is ever made unseen."""
        _require_authority(actor, player)
        _require_not_banned(player)
        await self._record(actor, "link", player)
        links = DeviceLinks(self._store.database, self._store.clock, self._players)
        return await links.make(player.id, origin, MAILED_LINK_LIFE_MS)

    async def appoint(self, actor: Actor, player: PlayerStanding) -> None:
        _require_not_banned(player)
        if await set_moderator(self._store.database, player.id, True):
            # Another moderator may hold a device link that was issued before.
            await self._store.database.call("DEL", link_of(player.id))
            await self._record(actor, "appoint", player)

    async def remove_moderator(self, actor: Actor, player: PlayerStanding) -> None:
        if await set_moderator(self._store.database, player.id, False):
            await self._record(actor, "remove_moderator", player)

    async def _reports_about(self, player: PlayerStanding) -> list[Report]:
        return [each for each in await self._reports.all() if each.subject.player == player.id]

    async def _record(
        self,
        actor: Actor,
        action: Kind,
        player: PlayerStanding,
        reports: Iterable[Report] = (),
        new_name: str | None = None,
    ) -> None:
        lines = [each.subject.copy for each in reports if each.subject.copy]
        old_name = player.name if new_name else None
        words = Words(actor.reason, old_name, new_name, tuple(lines[:_MOST_LINES_RECORDED]))
        await self._actions.add(actor.by, action, words, player=player.id)
        await forget_if_erased(self._store, player.id)


def _require_authority(actor: Actor, player: PlayerStanding) -> None:
    """No moderator may become another, or get rid of one."""
    if player.moderator and actor.by is not None:
        raise Refusal.of("moderator_protected")


def _require_not_banned(player: PlayerStanding) -> None:
    if player.banned:
        raise Refusal.of("player_banned")
