"""The daily deal's routes and page."""

from msgspec import Struct

from samedeal.features.daily.days import daily_settings, date_of, embargo_end, read_day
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
from samedeal.web.namesakes import namesakes
from samedeal.web.offer import Offer
from samedeal.web.queries import GameChoice, Rows, game_id
from samedeal.web.routing import Context
from samedeal.web.throttle import Limit, Spend

feature = Feature(
    __package__,
    background=[DailySeeds],
    extensions=[
        NavigationLink("Daily", "/daily", by_game=True),
        StartButton("Daily deal", "daily"),
        Projection(rank_run),
    ],
)


@feature.post("/daily", slow=True)
async def play_daily(
    dailies: DailyDeals, hub: Hub, offer: Offer, spend: Spend, player: Player, body: GameChoice
) -> RaceView:
    """The caller's run of today's deal, already seated. Asking again gives the same run."""
    game = offer.require(body.game)
    race_id = await dailies.run(game.id, player, charge=lambda: spend(Limit.RACES))
    return await hub.view(race_id, player.id)


@feature.get("/daily")
async def show_daily(
    dailies: DailyDeals, origin: str, viewer: str | None, query: DailyQuery
) -> Daily:
    """A day's board, with the caller's own run, streak and line to share."""
    game, day = game_id(query.game), read_day(query.day, dailies.today)
    return await dailies.board(game, day, viewer, query.limit, origin)


class _PageQuery(Struct):
    game: str | None = None
    day: str | None = None
    top: Rows = 25


@feature.page("/daily", "daily.html")
async def daily_page(
    dailies: DailyDeals,
    clock: Clock,
    offer: Offer,
    origin: str,
    viewer: str | None,
    query: _PageQuery,
) -> Context:
    today = dailies.today
    game, day = game_id(query.game or offer.first.id), read_day(query.day, today)
    board = await dailies.board(game, day, viewer, query.top, origin)
    now = clock.now()
    rows = board.players + [run for run in [board.yours] if run and run not in board.players]
    return {
        "game": GAMES[game],
        "daily": board,
        "rows": rows,
        "namesakes": namesakes(rows),
        "date": date_of(day),
        "earlier": date_of(day - 1),
        "later": date_of(day + 1) if day < today else None,
        "left_ms": board.ends_at - now,
        "embargo_left_ms": max(0, embargo_end(day, game) - now),
        "minutes_a_run": daily_settings(game).time_limit_s // 60,
        "top": query.top,
    }
