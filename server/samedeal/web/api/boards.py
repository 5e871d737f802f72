"""Routes for leaderboards, ratings, reports, profiles and histories."""

from msgspec import json
from starlette.responses import Response

from samedeal.league import spreadsheets
from samedeal.league.games import game_id
from samedeal.league.leaderboards import fastest_win, rated_player, rating_changes
from samedeal.league.reports import report
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.league import (
    BoardQuery,
    ExportQuery,
    FastestWins,
    History,
    HistoryQuery,
    Leaderboard,
    Profile,
    ProfileQuery,
    RatingChanges,
)
from samedeal.protocol.reports import Report
from samedeal.store.boards import by_rating, by_time
from samedeal.web.api.routing import Router
from samedeal.web.services import Services
from samedeal.web.throttle import Limit

_MEDIA_TYPES = {"csv": "text/csv; charset=utf-8", "json": "application/json"}

router = Router()


@router.get("/leaderboard", gives=Leaderboard)
async def show_leaderboard(services: Services, query: BoardQuery) -> Leaderboard | Response:
    """A game's players by rating, from their first rated race."""
    game = game_id(query.game)
    rows = await services.league.leaderboards.top(by_rating(game), query.limit)
    players = [rated_player(row) for row in rows]
    if query.format == "csv":
        return _download(f"{game}-ratings", "csv", spreadsheets.ratings(players))
    return Leaderboard(players)


@router.get("/leaderboard/fastest", gives=FastestWins)
async def show_fastest(services: Services, query: BoardQuery) -> FastestWins | Response:
    """Each player's fastest win. Only quick matches count: any other deal can be scouted."""
    game = game_id(query.game)
    rows = await services.league.leaderboards.top(by_time(game), query.limit)
    wins = [fastest_win(row) for row in rows]
    if query.format == "csv":
        return _download(f"{game}-fastest", "csv", spreadsheets.fastest_wins(wins))
    return FastestWins(wins)


@router.get("/races/{race_id}/ratings")
async def show_ratings(services: Services, race_id: str) -> RatingChanges:
    """What a finished race did to its players' ratings."""
    race = await services.hub.race(race_id)
    if race.status != "finished":
        raise Refusal("not_finished", "Ratings change when the race has finished.")
    if not race.rated:
        return RatingChanges([])
    return RatingChanges(rating_changes(await services.league.leaderboards.counted(race_id)))


@router.get("/races/{race_id}/report")
async def show_report(services: Services, race_id: str, viewer: Player | None) -> Report:
    """How each score came about, what qualifies a time, and the verdict against a ghost."""
    return await report(services.hub, services.league.ghosts, race_id, _id(viewer))


@router.get("/players/{player_id}")
async def show_profile(
    services: Services, player_id: str, viewer: Player | None, query: ProfileQuery
) -> Profile:
    """A player's totals, best times, ratings and rivals."""
    profiles = services.league.profiles
    return await profiles.profile(await profiles.owner(player_id), _id(viewer), query.rivals)


@router.get("/players/{player_id}/races")
async def show_history(
    services: Services, player_id: str, viewer: Player | None, query: HistoryQuery
) -> History:
    """A page of a player's finished races. An unlisted one shows only to those who raced in it."""
    profiles = services.league.profiles
    owner = await profiles.owner(player_id)
    return await profiles.history(owner, _id(viewer), query.before, query.limit)


@router.get("/players/{player_id}/export", limit=Limit.WORK, gives=History)
async def export_history(
    services: Services, player_id: str, viewer: Player | None, query: ExportQuery
) -> Response:
    """Every page of that history as one file, in JSON or CSV."""
    profiles = services.league.profiles
    owner = await profiles.owner(player_id)
    pages = profiles.whole_history(owner, _id(viewer))
    # Written page by page, so that a long history never holds up the races in play.
    if query.format == "csv":
        rows = [spreadsheets.history_rows(owner.id, races) async for races in pages]
        return _download(owner.id, "csv", spreadsheets.HISTORY_HEADING + b"".join(rows))
    items = [json.encode(race) async for races in pages for race in races]
    return _download(owner.id, "json", b'{"races":[%b],"older":null}' % b",".join(items))


def _id(viewer: Player | None) -> str | None:
    return viewer.id if viewer else None


def _download(name: str, extension: str, content: bytes) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="samedeal-{name}.{extension}"'}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[extension])
