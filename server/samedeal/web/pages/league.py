"""The leaderboards, the daily deal, profiles, and the links to a ghost or to another device."""

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from samedeal.league.days import date_of, embargo_end, read_day
from samedeal.league.games import game_id
from samedeal.league.leaderboards import fastest_win, rated_player
from samedeal.league.ratings import RACES_TO_SETTLE
from samedeal.protocol.league import MOST_ROWS, Position, Rows
from samedeal.protocol.limits import NAME_CHARACTERS
from samedeal.rules.games import GAMES
from samedeal.store.boards import by_rating, by_time
from samedeal.store.players import LINK_LIFE_MS
from samedeal.web.api.routing import read_query
from samedeal.web.origins import public_origin
from samedeal.web.pages.figures import chart, namesakes
from samedeal.web.pages.qr import qr_image
from samedeal.web.pages.rendering import render, visitor
from samedeal.web.services import services_of

_RACES_A_PAGE = 20


class _BoardPage(Struct):
    game: str = next(iter(GAMES))
    day: str | None = None
    top: Rows = 25


class _ProfilePage(Struct):
    before: Position | None = None
    rivals: Rows = 8
    challenges: Rows = 5


class _GhostPage(Struct):
    top: Rows = 25


async def leaderboards(request: Request) -> Response:
    query, viewer = read_query(request, _BoardPage), await _viewer(request)
    game, boards = game_id(query.game), services_of(request).league.leaderboards
    ratings = list(map(rated_player, await boards.top(by_rating(game), query.top, also=viewer)))
    fastest = list(map(fastest_win, await boards.top(by_time(game), query.top, also=viewer)))
    return await render(
        request,
        "league/leaderboards.html",
        game=GAMES[game],
        ratings=ratings,
        fastest=fastest,
        namesakes=namesakes(ratings, fastest),
        top=query.top,
        most_rows=MOST_ROWS,
        races_to_settle=RACES_TO_SETTLE,
    )


async def daily(request: Request) -> Response:
    query, dailies = read_query(request, _BoardPage), services_of(request).league.dailies
    today = dailies.today
    game, day = game_id(query.game), read_day(query.day, today)
    board = await dailies.board(
        game, day, await _viewer(request), query.top, public_origin(request)
    )
    now = services_of(request).store.clock.now()
    rows = board.players + [run for run in [board.yours] if run and run not in board.players]
    return await render(
        request,
        "league/daily.html",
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


async def profile(request: Request) -> Response:
    query, viewer = read_query(request, _ProfilePage), await _viewer(request)
    profiles = services_of(request).league.profiles
    owner = await profiles.owner(request.path_params["player_id"])
    record = await profiles.profile(owner, viewer, query.rivals + 1)
    rivals = record.rivals[: query.rivals]
    received = services_of(request).league.ghosts.challenges.received_by
    challenges = await received(owner.id, query.challenges + 1) if viewer == owner.id else []
    return await render(
        request,
        "league/profile.html",
        profile=record,
        own=viewer == owner.id,
        charts={each.game: chart(each.rating.curve) for each in record.games if each.rating},
        rivals=rivals,
        more_rivals=MOST_ROWS if len(rivals) < min(len(record.rivals), MOST_ROWS) else None,
        namesakes=namesakes(rivals),
        challenges=challenges[: query.challenges],
        more_challenges=MOST_ROWS if query.challenges < min(len(challenges), MOST_ROWS) else None,
        history=await profiles.history(owner, viewer, query.before, _RACES_A_PAGE),
        paged=query.before is not None,
        name_characters=NAME_CHARACTERS,
        link_minutes=LINK_LIFE_MS // 60_000,
    )


async def ghost(request: Request) -> Response:
    query, ghosts = read_query(request, _GhostPage), services_of(request).league.ghosts
    found = await ghosts.find(request.path_params["ghost_id"])
    return await render(
        request,
        "league/ghost.html",
        ghost=found,
        game=GAMES[found.game],
        raced=await ghosts.races(found.id, await _viewer(request), query.top),
        top=query.top,
        most_rows=MOST_ROWS,
    )


async def device_link(request: Request) -> Response:
    """Opening it uses nothing up, so a chat's link preview does no harm."""
    code = request.path_params["code"]
    player = await services_of(request).store.players.linked(code)
    return await render(request, "league/link.html", player=player, code=code)


async def device_link_qr(request: Request) -> Response:
    code = request.path_params["code"]
    await services_of(request).store.players.linked(code)
    return qr_image(request, f"{public_origin(request)}/link/{code}")


async def _viewer(request: Request) -> str | None:
    me = await visitor(request)
    return me.id if me else None


routes = [
    Route("/leaderboards", leaderboards),
    Route("/daily", daily),
    Route("/p/{player_id}", profile),
    Route("/g/{ghost_id}", ghost),
    Route("/link/{code}", device_link),
    Route("/link/{code}/qr.svg", device_link_qr),
]
