"""Routes into the league's races: quick matches, the daily deal and ghosts."""

import asyncio

from starlette.requests import Request

from samedeal.league.days import read_day
from samedeal.league.games import game_id
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.league import (
    Challenges,
    ChallengesQuery,
    Daily,
    DailyQuery,
    GameChoice,
    Ghost,
    GhostRaces,
    NewGhost,
    Pace,
    Pairing,
    QueueState,
)
from samedeal.protocol.views import RaceView
from samedeal.web.api.routing import Router
from samedeal.web.origins import public_origin
from samedeal.web.services import Services
from samedeal.web.throttle import Limit

router = Router()


@router.post("/queue")
async def join_queue(
    services: Services, request: Request, player: Player, body: GameChoice
) -> Pairing | None:
    """Wait up to 25 s for a rated opponent. After a 204, asking again keeps the place."""
    game = game_id(body.game)
    if player.bot:
        raise Refusal("forbidden", "Quick matches are rated, so they are not open to bots.")
    hung_up = asyncio.create_task(_hang_up(request))
    try:
        with services.throttle.socket(request):
            return await services.league.matchmaker.wait(
                game, player.id, hung_up, lambda: services.throttle.spend(request, Limit.RACES)
            )
    finally:
        hung_up.cancel()


@router.route("DELETE", "/queue")
async def leave_queue(services: Services, player: Player) -> None:
    """Leave every game's queue. This cancels a match that has not begun its countdown."""
    await services.league.matchmaker.leave(player.id)


@router.get("/queue")
async def show_queue(services: Services, viewer: Player | None) -> QueueState:
    """Who is waiting, by number, and the caller's own match."""
    return await services.league.matchmaker.state(viewer.id if viewer else None)


@router.post("/daily")
async def play_daily(
    services: Services, request: Request, player: Player, body: GameChoice
) -> RaceView:
    """The caller's run of today's deal, already seated. Asking again gives the same run."""
    race_id = await services.league.dailies.run(
        game_id(body.game), player, charge=lambda: services.throttle.spend(request, Limit.RACES)
    )
    return await services.hub.view(race_id, player.id)


@router.get("/daily")
async def show_daily(
    services: Services, request: Request, viewer: Player | None, query: DailyQuery
) -> Daily:
    """A day's board, with the caller's own run, streak and line to share."""
    dailies = services.league.dailies
    game, day = game_id(query.game), read_day(query.day, dailies.today)
    viewer_id = viewer.id if viewer else None
    return await dailies.board(game, day, viewer_id, query.limit, public_origin(request))


@router.post("/races/{race_id}/ghost", limit=Limit.WORK)
async def make_ghost(services: Services, race_id: str, player: Player, body: NewGhost) -> Ghost:
    """A link that challenges others to a finished run. It is the same for all who ask."""
    return await services.league.ghosts.make(race_id, body.seat, player.id)


@router.get("/ghosts/{ghost_id}")
async def show_ghost(services: Services, ghost_id: str) -> Ghost:
    """Whose run it is, and how it ended."""
    return await services.league.ghosts.find(ghost_id)


@router.post("/ghosts/{ghost_id}/races", status=201, limit=Limit.RACES)
async def race_ghost(services: Services, ghost_id: str, player: Player) -> RaceView:
    """An unrated race of one on the ghost's deal, with the caller seated."""
    race_id = await services.league.ghosts.challenge(ghost_id, player)
    return await services.hub.view(race_id, player.id)


@router.get("/ghosts/{ghost_id}/races")
async def show_ghost_races(
    services: Services, ghost_id: str, viewer: Player | None, query: ChallengesQuery
) -> GhostRaces:
    """How often a ghost was raced and beaten. Its owner and its racers also learn by whom."""
    return await services.league.ghosts.races(ghost_id, viewer.id if viewer else None, query.limit)


@router.get("/me/challenges")
async def show_challenges(services: Services, player: Player, query: ChallengesQuery) -> Challenges:
    """Other players' races against the caller's ghosts."""
    return Challenges(await services.league.ghosts.challenges.received_by(player.id, query.limit))


@router.get("/races/{race_id}/pace", limit=Limit.WORK)
async def show_pace(services: Services, race_id: str) -> Pace:
    """The recorded run that a ghost race is against."""
    return await services.league.ghosts.pace(race_id)


async def _hang_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
