"""The routes for moderators, on which their page is built."""

from msgspec.structs import replace

from samedeal.features.accounts.wire import DeviceLink
from samedeal.features.members.invitations import Invitations
from samedeal.features.members.wire import IssuedInvitation, NewInvitation
from samedeal.features.moderation.actions import ActionLog, Actor, Words
from samedeal.features.moderation.erasure import forget_if_erased
from samedeal.features.moderation.events import EventActions, EventSearch
from samedeal.features.moderation.health import Health, HealthCheck
from samedeal.features.moderation.history import ActionHistory
from samedeal.features.moderation.notes import checked_note
from samedeal.features.moderation.players import PlayerActions
from samedeal.features.moderation.report_queue import ReportQueue
from samedeal.features.moderation.roles import require_moderator
from samedeal.features.moderation.search import find_players
from samedeal.features.moderation.wire import (
    ActionQuery,
    Actions,
    Erasure,
    FoundEvents,
    FoundPlayers,
    InvitationList,
    OpenReports,
    Reasoned,
    Renaming,
    Search,
)
from samedeal.live.names import announce_name
from samedeal.live.store import Store
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.web.feature import Feature

feature = Feature(
    __package__,
    barred_handlers=[lambda store, player: announce_name(store.database, player), forget_if_erased],
)


class RoleCheck:
    """Every route here passes it first, and an action needs the `Actor` that it gives."""

    def __init__(self, store: Store) -> None:
        self._players = store.players

    async def admit(self, player: Player) -> str:
        return await require_moderator(self._players, player.id)

    async def actor(self, player: Player, body: Reasoned) -> Actor:
        return Actor(await self.admit(player), checked_note(body.reason))


@feature.get("/moderation/players")
async def search_players(
    roles: RoleCheck, store: Store, player: Player, query: Search
) -> FoundPlayers:
    """Find players by part of a name, an id or a profile's address. With no `q`, the banned."""
    await roles.admit(player)
    return await find_players(store, query.q)


@feature.post("/moderation/players/{player_id}/rename")
async def rename_player(
    roles: RoleCheck, players: PlayerActions, player_id: str, player: Player, body: Renaming
) -> None:
    """Give a player another name, which they cannot change."""
    await players.rename(await roles.actor(player, body), await players.find(player_id), body.name)


@feature.post("/moderation/players/{player_id}/unlock")
async def unlock_name(
    roles: RoleCheck, players: PlayerActions, player_id: str, player: Player, body: Reasoned
) -> None:
    """Let a player choose their name again."""
    await players.unlock(await roles.actor(player, body), await players.find(player_id))


@feature.post("/moderation/players/{player_id}/ban")
async def ban_player(
    roles: RoleCheck, players: PlayerActions, player_id: str, player: Player, body: Reasoned
) -> None:
    """Refuse a player's tokens, free their seats, and hide their name."""
    await players.ban(await roles.actor(player, body), await players.find(player_id))


@feature.post("/moderation/players/{player_id}/unban")
async def unban_player(
    roles: RoleCheck, players: PlayerActions, player_id: str, player: Player, body: Reasoned
) -> None:
    """Lift a ban. The player has their name and ratings back."""
    await players.unban(await roles.actor(player, body), await players.find(player_id))


@feature.post("/moderation/players/{player_id}/erase")
async def erase_player(
    roles: RoleCheck, players: PlayerActions, player_id: str, player: Player, body: Erasure
) -> None:
    """Erase a player's name and tokens for good. It needs `confirm`."""
    actor = await roles.actor(player, body)
    if not body.confirm:
        raise Refusal.of("erasure_unconfirmed")
    await players.erase(actor, await players.find(player_id))


@feature.post("/moderation/players/{player_id}/link", status=201)
async def issue_link(
    roles: RoleCheck,
    players: PlayerActions,
    origin: str,
    player_id: str,
    player: Player,
    body: Reasoned,
) -> DeviceLink:
    """A one-time link that makes a device this player, who must not be a moderator."""
    return await players.link(
        await roles.actor(player, body), await players.find(player_id), origin
    )


@feature.get("/moderation/races")
async def search_races(
    roles: RoleCheck, search: EventSearch, player: Player, query: Search
) -> FoundEvents:
    """Find a race or a tournament by its link or id. With no `q`, those on the home page."""
    await roles.admit(player)
    return await search.find(query.q)


@feature.post("/moderation/races/{race_id}/unlist")
async def unlist_race(
    roles: RoleCheck, events: EventActions, race_id: str, player: Player, body: Reasoned
) -> None:
    """Take a race off every public list. Its link still works."""
    await events.unlist_race(await roles.actor(player, body), race_id, True)


@feature.post("/moderation/races/{race_id}/relist")
async def relist_race(
    roles: RoleCheck, events: EventActions, race_id: str, player: Player, body: Reasoned
) -> None:
    """Undo the unlisting of a race."""
    await events.unlist_race(await roles.actor(player, body), race_id, False)


@feature.post("/moderation/races/{race_id}/cancel")
async def cancel_as_moderator(
    roles: RoleCheck, events: EventActions, race_id: str, player: Player, body: Reasoned
) -> None:
    """Cancel a lobby, or a race that nobody has won yet."""
    await events.cancel_race(await roles.actor(player, body), race_id)


@feature.post("/moderation/tournaments/{tournament_id}/unlist")
async def unlist_tournament(
    roles: RoleCheck, events: EventActions, tournament_id: str, player: Player, body: Reasoned
) -> None:
    """Take a tournament off every public list. Its link still works."""
    await events.unlist_tournament(await roles.actor(player, body), tournament_id, True)


@feature.post("/moderation/tournaments/{tournament_id}/relist")
async def relist_tournament(
    roles: RoleCheck, events: EventActions, tournament_id: str, player: Player, body: Reasoned
) -> None:
    """Undo the unlisting of a tournament."""
    await events.unlist_tournament(await roles.actor(player, body), tournament_id, False)


@feature.post("/moderation/tournaments/{tournament_id}/rename")
async def rename_tournament(
    roles: RoleCheck, events: EventActions, tournament_id: str, player: Player, body: Renaming
) -> None:
    """Show a tournament under another name. Only its log, and so its record, keeps the first."""
    await events.rename_tournament(await roles.actor(player, body), tournament_id, body.name)


@feature.post("/moderation/tournaments/{tournament_id}/end")
async def end_as_moderator(
    roles: RoleCheck, events: EventActions, tournament_id: str, player: Player, body: Reasoned
) -> None:
    """End a tournament as it stands. A round that is running is void."""
    await events.end_tournament(await roles.actor(player, body), tournament_id)


@feature.get("/moderation/reports")
async def list_reports(roles: RoleCheck, reports: ReportQueue, player: Player) -> OpenReports:
    """The open reports, but for those of lines that are still held back from this moderator."""
    return await reports.read(await roles.admit(player))


@feature.post("/moderation/reports/{report_id}/dismiss")
async def dismiss_report(
    roles: RoleCheck, reports: ReportQueue, report_id: str, player: Player, body: Reasoned
) -> None:
    """Close a report, unless it is closed already."""
    await reports.dismiss(await roles.actor(player, body), report_id)


@feature.post("/moderation/reports/{report_id}/delete-line")
async def delete_reported_line(
    roles: RoleCheck, reports: ReportQueue, report_id: str, player: Player, body: Reasoned
) -> None:
    """Delete a report's line for everybody, and close the report, unless it is closed already."""
    await reports.delete_line(await roles.actor(player, body), report_id)


@feature.get("/moderation/actions")
async def list_actions(
    roles: RoleCheck, history: ActionHistory, player: Player, query: ActionQuery
) -> Actions:
    """A page of the record of what moderators and the operator have done."""
    return await history.page(await roles.admit(player), query.before)


@feature.get("/moderation/invitations")
async def list_invitations(
    roles: RoleCheck, invitations: Invitations, player: Player
) -> InvitationList:
    """The invitations, newest first. Their codes are not kept."""
    await roles.admit(player)
    return InvitationList(await invitations.all())


@feature.post("/moderation/invitations", status=201)
async def make_invitation(
    roles: RoleCheck,
    invitations: Invitations,
    actions: ActionLog,
    origin: str,
    player: Player,
    body: NewInvitation,
) -> IssuedInvitation:
    """Make an invitation. Only this answer has its link."""
    by = await roles.admit(player)
    made = await invitations.make(replace(body, note=checked_note(body.note)), by, origin)
    await actions.add(player.id, "invite", invitation=made.id)
    return made


@feature.post("/moderation/invitations/{invitation_id}/revoke")
async def revoke_invitation(
    roles: RoleCheck,
    invitations: Invitations,
    actions: ActionLog,
    invitation_id: str,
    player: Player,
    body: Reasoned,
) -> None:
    """Revoke an invitation. Those who came in by it stay."""
    actor = await roles.actor(player, body)
    revoked = await invitations.revoke(invitation_id)
    await actions.add(actor.by, "revoke", Words(actor.reason), invitation=revoked.id)


@feature.get("/moderation/health")
async def show_health(roles: RoleCheck, check: HealthCheck, player: Player) -> Health:
    """Redis, the number of players and races, the archive and the last backup."""
    await roles.admit(player)
    return await check.read()
