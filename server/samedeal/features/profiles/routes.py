"""Routes for a player's profile and history."""

from msgspec import Struct, json
from starlette.requests import Request
from starlette.responses import Response

from samedeal.features.profiles import spreadsheets
from samedeal.features.profiles.chart import chart
from samedeal.features.profiles.histories import add_to_histories
from samedeal.features.profiles.profiles import Profiles
from samedeal.features.profiles.stats import count_race
from samedeal.features.profiles.wire import (
    ExportQuery,
    History,
    HistoryQuery,
    Profile,
    ProfileQuery,
    Serial,
)
from samedeal.features.results.extensions import Projection
from samedeal.web.answers import download
from samedeal.web.feature import Feature
from samedeal.web.namesakes import namesakes
from samedeal.web.queries import MOST_ROWS, Rows
from samedeal.web.routing import Context, sections
from samedeal.web.throttle import Limit

_RACES_A_PAGE = 20

feature = Feature(__package__, extensions=[Projection(add_to_histories), Projection(count_race)])


@feature.get("/players/{player_id}")
async def show_profile(
    profiles: Profiles, player_id: str, viewer: str | None, query: ProfileQuery
) -> Profile:
    """A player's totals, best times, ratings and rivals."""
    return await profiles.profile(await profiles.owner(player_id), viewer, query.rivals)


@feature.get("/players/{player_id}/races")
async def show_history(
    profiles: Profiles, player_id: str, viewer: str | None, query: HistoryQuery
) -> History:
    """A page of a player's finished races. An unlisted one shows only to those who raced in it."""
    owner = await profiles.owner(player_id)
    return await profiles.history(owner, viewer, query.before, query.limit)


@feature.get("/players/{player_id}/export", limit=Limit.WORK, gives=History)
async def export_history(
    profiles: Profiles, player_id: str, viewer: str | None, query: ExportQuery
) -> Response:
    """Every page of that history as one file, in JSON or CSV."""
    owner = await profiles.owner(player_id)
    pages = profiles.whole_history(owner, viewer)
    # Written page by page, so that a long history never holds up the races in play.
    if query.format == "csv":
        rows = [spreadsheets.history_rows(owner.id, races) async for races in pages]
        return download(owner.id, "csv", spreadsheets.HISTORY_HEADING + b"".join(rows))
    items = [json.encode(race) async for races in pages for race in races]
    return download(owner.id, "json", b'{"races":[%b],"older":null}' % b",".join(items))


class _PageQuery(Struct):
    before: Serial | None = None
    rivals: Rows = 8


@feature.page("/p/{player_id}", "profile.html")
async def profile_page(
    profiles: Profiles, request: Request, player_id: str, viewer: str | None, query: _PageQuery
) -> Context:
    owner = await profiles.owner(player_id)
    record = await profiles.profile(owner, viewer, query.rivals + 1)
    rivals = record.rivals[: query.rivals]
    return {
        "profile": record,
        "own": viewer == owner.id,
        "charts": {each.game: chart(each.rating.curve) for each in record.games if each.rating},
        "rivals": rivals,
        "more_rivals": len(rivals) < min(len(record.rivals), MOST_ROWS),
        "namesakes": namesakes(rivals),
        "sections": await sections(request, "profile", viewer),
        "history": await profiles.history(owner, viewer, query.before, _RACES_A_PAGE),
        "paged": query.before is not None,
    }
