"""Routes for leaderboards and rating changes."""

from msgspec import Struct
from starlette.responses import Response

from samedeal.features.ratings import spreadsheets
from samedeal.features.ratings.explanations import WHAT_SETTLES, explain
from samedeal.features.ratings.leaderboards import Leaderboards, fastest_win, rated_player
from samedeal.features.ratings.rankings import add_ratings, by_rating, by_time, rank_players
from samedeal.features.ratings.settling import matches_to_settle, provisional
from samedeal.features.ratings.wire import (
    BoardQuery,
    FastestWins,
    Leaderboard,
    RatingChange,
    RatingChanges,
)
from samedeal.features.results.counted import CountedResults
from samedeal.features.results.extensions import Projection
from samedeal.live.hub import Hub
from samedeal.protocol.errors import Refusal
from samedeal.rules.games import GAMES
from samedeal.web.answers import download
from samedeal.web.extensions import NavigationLink
from samedeal.web.feature import Feature
from samedeal.web.namesakes import namesakes
from samedeal.web.offer import Offer
from samedeal.web.queries import Rows, game_id
from samedeal.web.routing import Context

feature = Feature(
    __package__,
    template_globals={"what_settles": WHAT_SETTLES},
    extensions=[
        NavigationLink("Leaderboards", "/leaderboards", by_game=True),
        Projection(rank_players, annotate=add_ratings),
    ],
)


@feature.get("/leaderboard", gives=Leaderboard)
async def show_leaderboard(leaderboards: Leaderboards, query: BoardQuery) -> Leaderboard | Response:
    """A game's players by rating, from their first rated race. Settled ratings come first."""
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
    changes = [
        RatingChange(
            player=run.player,
            before=run.before.value,
            after=run.after.value,
            provisional=provisional(run.after),
            to_settle=matches_to_settle(run.after),
            discount=run.discount,
            uncounted=run.uncounted,
            notes=explain(run, len(race.seats)),
        )
        for run in (await results.of_race(race_id)).runs
        if run.before and run.after
    ]
    return RatingChanges(changes)


class _PageQuery(Struct):
    game: str | None = None
    top: Rows = 25


@feature.page("/leaderboards", "leaderboards.html")
async def leaderboards_page(
    boards: Leaderboards, offer: Offer, viewer: str | None, query: _PageQuery
) -> Context:
    game = game_id(query.game or offer.first.id)
    ratings = list(map(rated_player, await boards.top(by_rating(game), query.top, also=viewer)))
    fastest = list(map(fastest_win, await boards.top(by_time(game), query.top, also=viewer)))
    return {
        "game": GAMES[game],
        "ratings": ratings,
        "fastest": fastest,
        "namesakes": namesakes(ratings, fastest),
        "top": query.top,
    }
