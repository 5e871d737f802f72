"""Routes for ghosts, and the page of a ghost's link."""

from markupsafe import Markup
from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from samedeal.features.ghosts.challenges import ChallengeLists, count_challenge
from samedeal.features.ghosts.ghosts import Ghosts
from samedeal.features.ghosts.runs import compare_with_log
from samedeal.features.ghosts.wire import (
    Challenges,
    ChallengesQuery,
    Ghost,
    GhostRaces,
    GhostReport,
    NewGhost,
    Pace,
)
from samedeal.features.results.extensions import Projection, SourceComparer
from samedeal.live.hub import Hub
from samedeal.protocol.api import Player
from samedeal.protocol.views import RaceView
from samedeal.rules.games import GAMES
from samedeal.web.feature import Feature
from samedeal.web.identity import id_of
from samedeal.web.queries import MOST_ROWS, Rows
from samedeal.web.rendering import render, render_html
from samedeal.web.throttle import Limit
from samedeal.web.wording import name_text

feature = Feature(__package__)
feature.add(Projection(count_challenge, upgrade=count_challenge))
feature.add(SourceComparer("ghost", compare_with_log))


@feature.post("/races/{race_id}/ghost", limit=Limit.WORK)
async def make_ghost(ghosts: Ghosts, race_id: str, player: Player, body: NewGhost) -> Ghost:
    """A link that challenges others to a finished run. It is the same for all who ask."""
    return await ghosts.make(race_id, body.seat, player.id)


@feature.get("/ghosts/{ghost_id}")
async def show_ghost(ghosts: Ghosts, ghost_id: str) -> Ghost:
    """Whose run it is, and how it ended."""
    return await ghosts.find(ghost_id)


@feature.post("/ghosts/{ghost_id}/races", status=201, limit=Limit.RACES)
async def race_ghost(ghosts: Ghosts, hub: Hub, ghost_id: str, player: Player) -> RaceView:
    """An unrated race of one on the ghost's deal, with the caller seated."""
    race_id = await ghosts.challenge(ghost_id, player)
    return await hub.view(race_id, player.id)


@feature.get("/ghosts/{ghost_id}/races")
async def show_ghost_races(
    ghosts: Ghosts, ghost_id: str, viewer: Player | None, query: ChallengesQuery
) -> GhostRaces:
    """How often a ghost was raced and beaten. Its owner and its racers also learn by whom."""
    return await ghosts.races(ghost_id, id_of(viewer), query.limit)


@feature.get("/me/challenges")
async def show_challenges(
    challenges: ChallengeLists, player: Player, query: ChallengesQuery
) -> Challenges:
    """Other players' races against the caller's ghosts."""
    return Challenges(await challenges.received_by(player.id, query.limit))


@feature.get("/races/{race_id}/pace", limit=Limit.WORK)
async def show_pace(ghosts: Ghosts, race_id: str) -> Pace:
    """The recorded run that a ghost race is against."""
    return await ghosts.pace(race_id)


class _PageQuery(Struct):
    top: Rows = 25


@feature.page("/g/{ghost_id}")
async def ghost_page(
    ghosts: Ghosts, request: Request, ghost_id: str, viewer: Player | None, query: _PageQuery
) -> Response:
    found = await ghosts.find(ghost_id)
    return await render(
        request,
        "ghost.html",
        ghost=found,
        game=GAMES[found.game],
        raced=await ghosts.races(found.id, id_of(viewer), query.top),
        top=query.top,
        most_rows=MOST_ROWS,
    )


@feature.section("report")
async def report_fields(
    ghosts: Ghosts, hub: Hub, race_id: str, viewer: Player | None
) -> GhostReport:
    race = await hub.race(race_id)
    return GhostReport(await ghosts.verdict(race), await ghosts.tally(race_id, race, id_of(viewer)))


@feature.section("solo-outcome")
async def solo_outcome(ghosts: Ghosts, hub: Hub, race_id: str) -> str | None:
    race = await hub.race(race_id)
    if race.policy.leaderboard != "ghost":
        return None
    if (verdict := await ghosts.verdict(race)) is None:
        return "raced a ghost"
    verb = "lost to" if verdict.place > 1 else "beat" if verdict.ghost_place > 1 else "tied with"
    return f"{verb} the ghost of {name_text(verdict.ghost.name, verdict.ghost.bot)}"


class _ProfileQuery(Struct):
    challenges: Rows = 5


@feature.section("profile")
async def received_challenges(
    lists: ChallengeLists,
    request: Request,
    player_id: str,
    viewer: Player | None,
    query: _ProfileQuery,
) -> Markup | None:
    most = query.challenges
    found = await lists.received_by(player_id, most + 1) if id_of(viewer) == player_id else []
    if not found:
        return None
    more = MOST_ROWS if most < min(len(found), MOST_ROWS) else None
    return await render_html(request, "received.html", challenges=found[:most], more=more)
