"""A series' page and QR code, the way to its current race, and the overlays for streams."""

from typing import Annotated

from msgspec import Meta, Struct, ValidationError, convert
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from samedeal.features.games.views import game_view
from samedeal.features.series import wording
from samedeal.features.series.reader import COST_IN_REQUESTS, SeriesReader
from samedeal.live.hub import Hub
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Seats
from samedeal.race.views import race_url
from samedeal.rules.games import GAMES
from samedeal.web.feature import Feature
from samedeal.web.qr import qr_image
from samedeal.web.routing import Context, query_values
from samedeal.web.throttle import Limit, Spend

feature = Feature(__package__)


class _OverlayOptions(Struct):
    """`player` stays in view, in the last of the `rows` if need be."""

    rows: Seats = 5
    player: Annotated[str, Meta(max_length=64)] | None = None


@feature.page("/s/{series_id}", "series.html")
async def series_page(reader: SeriesReader, spend: Spend, series_id: str) -> Context | Response:
    spend(Limit.REQUESTS, COST_IN_REQUESTS)
    series = await reader.read(series_id)
    if series.id != series_id:
        return RedirectResponse(series.url)
    return {
        "series": series,
        "bots": {each.player for each in series.standings if each.bot},
        "headline": wording.headline(series),
        "description": wording.description(series),
    }


@feature.page("/s/{series_id}/current")
async def current_race(reader: SeriesReader, spend: Spend, series_id: str) -> Response:
    spend(Limit.REQUESTS, COST_IN_REQUESTS)
    race_id, is_last = await reader.latest(series_id)
    return RedirectResponse(race_url(race_id) if is_last else f"/s/{race_id}/current")


@feature.page("/s/{series_id}/qr.svg")
async def series_qr_code(
    reader: SeriesReader, origin: str, spend: Spend, series_id: str
) -> Response:
    return qr_image(f"{origin}/s/{await reader.id_of(series_id)}", spend)


@feature.page("/s/{series_id}/overlay", "overlay.html")
async def series_overlay(
    hub: Hub, reader: SeriesReader, request: Request, spend: Spend, series_id: str
) -> Context:
    spend(Limit.REQUESTS, COST_IN_REQUESTS)
    # The overlay follows any later rematches by itself.
    race_id, _ = await reader.latest(series_id)
    return await _overlay(hub, request, race_id, shows_lobbies=True)


@feature.page("/r/{race_id}/overlay", "overlay.html")
async def race_overlay(hub: Hub, request: Request, race_id: str) -> Context:
    return await _overlay(hub, request, race_id, shows_lobbies=False)


def overlay_data(request: Request) -> Context:
    """What the script of any overlay needs."""
    try:
        options = convert(query_values(request), _OverlayOptions, strict=False)
    except ValidationError:
        raise Refusal.of("invalid_overlay") from None
    games = {game.id: game_view(game) for game in GAMES.values()}
    return {"games": games, "rows": options.rows, "player": options.player}


async def _overlay(hub: Hub, request: Request, race_id: str, shows_lobbies: bool) -> Context:
    page_data = overlay_data(request) | {"race": race_id, "shows_lobbies": shows_lobbies}
    race = await hub.view(race_id, None, boards=False)
    return {"heading": GAMES[race.game].name, "entry": "overlay.js", "page_data": page_data}
