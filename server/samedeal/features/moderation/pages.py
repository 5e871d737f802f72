"""The moderators' page. Each tab shows what a route gives, and its buttons call the routes."""

from urllib.parse import urlencode

from msgspec import Struct, field
from starlette.responses import RedirectResponse, Response

from samedeal.features.members.invitations import Invitations
from samedeal.features.members.wire import MOST_DAYS, MOST_USES
from samedeal.features.moderation.events import EventSearch
from samedeal.features.moderation.health import HealthCheck
from samedeal.features.moderation.history import ActionHistory
from samedeal.features.moderation.report_queue import ReportQueue
from samedeal.features.moderation.reports import MOST_COMPLAINTS
from samedeal.features.moderation.roles import all_moderators, require_moderator
from samedeal.features.moderation.search import find_players, id_in
from samedeal.features.moderation.wire import ActionQuery, Search
from samedeal.infra.players import Players
from samedeal.live.store import Store
from samedeal.web.config import Config
from samedeal.web.feature import Feature
from samedeal.web.routing import Context

_TAB_FOR = {"/p/": "players", "/r/": "races", "/t/": "races"}

feature = Feature(__package__)


class _Arrival(Struct):
    path: str = field(default="", name="from")


@feature.page("/moderation", "moderation-reports.html")
async def reports_tab(
    players: Players, reports: ReportQueue, viewer: str | None, query: _Arrival
) -> Context | Response:
    """From the page of a player, a race or a tournament, the link leads to just that."""
    moderator = await require_moderator(players, viewer)
    if (tab := _TAB_FOR.get(query.path[:3])) and (wanted := id_in(query.path)):
        return RedirectResponse(f"/moderation/{tab}?{urlencode({'q': wanted})}")
    return {"found": await reports.read(moderator), "most_complaints": MOST_COMPLAINTS}


@feature.page("/moderation/players", "moderation-players.html")
async def players_tab(store: Store, viewer: str | None, query: Search) -> Context:
    await require_moderator(store.players, viewer)
    return {
        "q": query.q.strip(),
        "found": await find_players(store, query.q),
        "moderators": await all_moderators(store.database),
    }


@feature.page("/moderation/races", "moderation-races.html")
async def races_tab(
    players: Players, search: EventSearch, viewer: str | None, query: Search
) -> Context:
    await require_moderator(players, viewer)
    return {"q": query.q.strip(), "found": await search.find(query.q)}


@feature.page("/moderation/invitations", "moderation-invitations.html")
async def invitations_tab(
    players: Players, invitations: Invitations, config: Config, viewer: str | None
) -> Context:
    await require_moderator(players, viewer)
    found = await invitations.all()
    return {
        "invitations": found,
        "names": await players.names({each.by for each in found if each.by}),
        "closed": config.members_only,
        "most_uses": MOST_USES,
        "most_days": MOST_DAYS,
    }


@feature.page("/moderation/health", "moderation-health.html")
async def health_tab(players: Players, check: HealthCheck, viewer: str | None) -> Context:
    await require_moderator(players, viewer)
    return {"health": await check.read()}


@feature.page("/moderation/actions", "moderation-actions.html")
async def actions_tab(
    players: Players, history: ActionHistory, viewer: str | None, query: ActionQuery
) -> Context:
    moderator = await require_moderator(players, viewer)
    return {"page": await history.page(moderator, query.before), "paged": bool(query.before)}
