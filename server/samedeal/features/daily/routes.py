"""The daily deal's routes and page."""

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from samedeal.features.daily.days import date_of, embargo_end, read_day
from samedeal.features.daily.ranking import rank_run
from samedeal.features.daily.runs import DailyDeals
from samedeal.features.daily.seeds import DailySeeds
from samedeal.features.daily.wire import Daily, DailyQuery
from samedeal.features.results.extensions import Projection
from samedeal.infra.clock import Clock
from samedeal.live.hub import Hub
from samedeal.protocol.api import Player
from samedeal.protocol.views import RaceView
from samedeal.rules.games import GAMES
from samedeal.web.extensions import NavigationLink, StartButton
from samedeal.web.feature import Feature
from samedeal.web.identity import id_of
from samedeal.web.namesakes import namesakes
from samedeal.web.origins import public_origin
from samedeal.web.queries import MOST_ROWS, GameChoice, Rows, game_id
from samedeal.web.rendering import render
from samedeal.web.throttle import Limit, Throttle

feature = Feature(__package__)
feature.add(NavigationLink("Daily", "/daily", by_game=True))
feature.add(StartButton("Daily deal", "daily"))
feature.add(Projection(rank_run))
feature.run_in_background(DailySeeds)


@feature.post("/daily")
async def play_daily(
    dailies: DailyDeals,
    hub: Hub,
    throttle: Throttle,
    request: Request,
    player: Player,
    body: GameChoice,
) -> RaceView:
    """The caller's run of today's deal, already seated. Asking again gives the same run."""
    race_id = await dailies.run(
        game_id(body.game), player, charge=lambda: throttle.spend(request, Limit.RACES)
    )
    return await hub.view(race_id, player.id)


@feature.get("/daily")
async def show_daily(
    dailies: DailyDeals, request: Request, viewer: Player | None, query: DailyQuery
) -> Daily:
    """A day's board, with the caller's own run, streak and line to share."""
    game, day = game_id(query.game), read_day(query.day, dailies.today)
    viewer_id = id_of(viewer)
    return await dailies.board(game, day, viewer_id, query.limit, public_origin(request))


class _PageQuery(Struct):
    game: str = next(iter(GAMES))
    day: str | None = None
    top: Rows = 25


@feature.page("/daily")
async def daily_page(
    dailies: DailyDeals, clock: Clock, request: Request, viewer: Player | None, query: _PageQuery
) -> Response:
    today = dailies.today
    game, day = game_id(query.game), read_day(query.day, today)
    board = await dailies.board(game, day, id_of(viewer), query.top, public_origin(request))
    now = clock.now()
    rows = board.players + [run for run in [board.yours] if run and run not in board.players]
    return await render(
        request,
        "daily.html",
        game=GAMES[game],
        daily=board,
        rows=rows,
        namesakes=namesakes(rows),
        date=date_of(day),
        earlier=date_of(day - 1),
        later=date_of(day + 1) if day < today else None,
        left_ms=board.ends_at - now,
        embargo_left_ms=max(0, embargo_end(day) - now),
        top=query.top,
        most_rows=MOST_ROWS,
    )
