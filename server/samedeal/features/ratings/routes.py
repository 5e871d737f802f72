"""Routes for leaderboards and rating changes."""

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from samedeal.features.ratings import spreadsheets
from samedeal.features.ratings.leaderboards import (
    Leaderboards,
    fastest_win,
    rated_player,
    rating_changes,
)
from samedeal.features.ratings.model import RACES_TO_SETTLE
from samedeal.features.ratings.rankings import add_ratings, by_rating, by_time, rank_players
from samedeal.features.ratings.wire import BoardQuery, FastestWins, Leaderboard, RatingChanges
from samedeal.features.results.counted import CountedResults
from samedeal.features.results.extensions import Projection
from samedeal.live.hub import Hub
from samedeal.protocol.api import (
    Player,
)
from samedeal.protocol.errors import Refusal
from samedeal.rules.games import GAMES
from samedeal.web.answers import download
from samedeal.web.extensions import NavigationLink
from samedeal.web.feature import Feature
from samedeal.web.identity import id_of
from samedeal.web.namesakes import namesakes
from samedeal.web.queries import MOST_ROWS, Rows, game_id
from samedeal.web.rendering import render

feature = Feature(__package__)
feature.add(NavigationLink("Leaderboards", "/leaderboards", by_game=True))
feature.add(Projection(rank_players, annotate=add_ratings))


@feature.get("/leaderboard", gives=Leaderboard)
async def show_leaderboard(leaderboards: Leaderboards, query: BoardQuery) -> Leaderboard | Response:
    """A game's players by rating, from their first rated race."""
    game = game_id(query.game)
    rows = await leaderboards.top(by_rating(game), query.limit)
    players = [rated_player(row) for row in rows]
    if query.format == "csv":
        return download(f"{game}-ratings", "csv", spreadsheets.ratings(players))
    return Leaderboard(players)


@feature.get("/leaderboard/fastest", gives=FastestWins)
async def show_fastest(leaderboards: Leaderboards, query: BoardQuery) -> FastestWins | Response:
    """Each player's fastest win. Only quick matches count: any other deal can be scouted."""
    game = game_id(query.game)
    rows = await leaderboards.top(by_time(game), query.limit)
    wins = [fastest_win(row) for row in rows]
    if query.format == "csv":
        return download(f"{game}-fastest", "csv", spreadsheets.fastest_wins(wins))
    return FastestWins(wins)


@feature.get("/races/{race_id}/ratings")
async def show_ratings(results: CountedResults, hub: Hub, race_id: str) -> RatingChanges:
    """What a finished race did to its players' ratings."""
    race = await hub.race(race_id)
    if race.status != "finished":
        raise Refusal.of("ratings_too_early")
    if not race.rated:
        return RatingChanges([])
    return RatingChanges(rating_changes(await results.of_race(race_id)))


class _PageQuery(Struct):
    game: str = next(iter(GAMES))
    top: Rows = 25


@feature.page("/leaderboards")
async def leaderboards_page(
    boards: Leaderboards, request: Request, viewer: Player | None, query: _PageQuery
) -> Response:
    game, own = game_id(query.game), id_of(viewer)
    ratings = list(map(rated_player, await boards.top(by_rating(game), query.top, also=own)))
    fastest = list(map(fastest_win, await boards.top(by_time(game), query.top, also=own)))
    return await render(
        request,
        "leaderboards.html",
        game=GAMES[game],
        ratings=ratings,
        fastest=fastest,
        namesakes=namesakes(ratings, fastest),
        top=query.top,
        most_rows=MOST_ROWS,
        races_to_settle=RACES_TO_SETTLE,
    )
