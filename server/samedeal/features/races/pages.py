"""The home page, and a race's page and QR code."""

from starlette.requests import Request
from starlette.responses import Response

from samedeal.features.games.catalogue import featured, groups, menu
from samedeal.features.games.rulebook import rules_of_play
from samedeal.features.games.views import game_view
from samedeal.features.races.listing import ListingCache
from samedeal.features.races.previews import preview
from samedeal.live.hub import Hub
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import NAME_CHARACTERS
from samedeal.protocol.names import made_up_name
from samedeal.protocol.views import RaceView
from samedeal.rules.games import GAMES
from samedeal.web.feature import Feature
from samedeal.web.identity import id_of, visitor
from samedeal.web.offer import Offer
from samedeal.web.qr import qr_image
from samedeal.web.rendering import error_page
from samedeal.web.routing import Context, sections
from samedeal.web.throttle import Spend

_MISSING = "Check that the link is whole. A race that never starts is removed after a while."

feature = Feature(__package__)


@feature.page("/", "home.html")
async def home(
    listing: ListingCache, offer: Offer, request: Request, viewer: str | None
) -> Context:
    return {
        "featured": featured(offer),
        "groups": groups(offer),
        "listing": await listing.read(),
        "after_featured": await sections(request, "after-featured", viewer),
        "sections": await sections(request, "home", None),
    }


@feature.page("/r/{race_id}", "race.html")
async def race_page(hub: Hub, offer: Offer, request: Request, race_id: str) -> Context | Response:
    viewer = await visitor(request)
    try:
        # A page shows only what anybody may see. Cards come by the socket.
        race = await hub.view(race_id, None, boards=False)
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        return await error_page(request, 404, _MISSING, heading="This race is not here")
    game = GAMES[race.game]
    finished, outcomes = None, []
    if race.status == "finished":
        finished = await hub.finished(race_id, Refusal.of("report_too_early"))
    if finished and len(race.seats) == 1:
        outcomes = await sections(request, "solo-outcome", None)
    return {
        "race": race,
        "game": game,
        "preview": preview(race, finished, *outcomes[:1]),
        "screens": _first_screens(race, id_of(viewer)),
        "page_data": {
            "race": race.id,
            "game": game_view(game),
            "games": {each.id: each.name for each in GAMES.values()},
            "menu": menu(offer),
            "rated_races": offer.rated_races,
            "rules": [(rule.title, rule.text) for rule in rules_of_play(game)],
            "name": viewer.name if viewer else made_up_name(),
            "name_characters": NAME_CHARACTERS,
        },
    }


@feature.page("/r/{race_id}/qr.svg")
async def qr_code(hub: Hub, origin: str, spend: Spend, race_id: str) -> Response:
    race = await hub.view(race_id, None, boards=False)
    return qr_image(origin + race.url, spend)


def _first_screens(race: RaceView, player: str | None) -> tuple[str, ...]:
    """The modules that the page will probably need, so that the browser can preload them."""
    if race.status == "finished":
        return ("screens/result/index.js", "screens/replay/index.js")
    if race.status != "racing":
        return ("screens/lobby/index.js",)
    racing = any(seat.player == player and seat.status == "racing" for seat in race.seats)
    return ("screens/play/index.js",) if racing else ("screens/spectate/index.js",)
