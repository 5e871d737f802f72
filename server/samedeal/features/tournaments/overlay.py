"""The overlay for a stream that follows a whole tournament."""

from starlette.requests import Request

from samedeal.features.series.pages import overlay_data
from samedeal.features.tournaments.tournaments import Tournaments
from samedeal.web.feature import Feature
from samedeal.web.routing import Context

feature = Feature(__package__)


@feature.page("/t/{tournament_id}/overlay", "overlay.html")
async def tournament_overlay(
    tournaments: Tournaments, request: Request, tournament_id: str
) -> Context:
    page_data = overlay_data(request) | {"tournament": tournament_id}
    name = (await tournaments.view(tournament_id, None)).name
    return {"heading": name, "entry": "tournament-overlay.js", "page_data": page_data}
