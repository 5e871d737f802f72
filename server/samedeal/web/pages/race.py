"""A race's page, and its link as a QR code."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from samedeal.league.reports import report
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import NAME_CHARACTERS
from samedeal.protocol.names import made_up_name
from samedeal.protocol.reports import Report
from samedeal.protocol.views import RaceView
from samedeal.rules.games import GAMES
from samedeal.web.origins import public_origin
from samedeal.web.pages.games import game_view
from samedeal.web.pages.previews import preview
from samedeal.web.pages.qr import qr_image
from samedeal.web.pages.rendering import error_page, render, visitor
from samedeal.web.pages.rulebook import rules_of_play
from samedeal.web.services import services_of

_MISSING = "Check that the link is whole. A race that never starts is removed after a while."


async def race_page(request: Request) -> Response:
    me = await visitor(request)
    try:
        race = await _race(request)
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        return await error_page(request, 404, _MISSING, heading="This race is not here")
    game = GAMES[race.game]
    return await render(
        request,
        "race.html",
        race=race,
        game=game,
        preview=preview(race, await _report(request, race)),
        screens=_first_screens(race, me.id if me else None),
        page_data={
            "race": race.id,
            "game": game_view(game),
            "rules": [(rule.title, rule.text) for rule in rules_of_play(game.rules)],
            "name": me.name if me else made_up_name(),
            "name_characters": NAME_CHARACTERS,
        },
    )


async def qr_code(request: Request) -> Response:
    return qr_image(request, public_origin(request) + (await _race(request)).url)


async def _race(request: Request) -> RaceView:
    """As anybody may see it: a page is no place for cards, which come by the socket."""
    return await services_of(request).hub.view(request.path_params["race_id"], None)


async def _report(request: Request, race: RaceView) -> Report | None:
    if race.status != "finished":
        return None
    services = services_of(request)
    return await report(services.hub, services.league.ghosts, race.id, None)


def _first_screens(race: RaceView, player: str | None) -> tuple[str, ...]:
    """The modules worth fetching before the socket has said what to show."""
    if race.status == "finished":
        return ("race/result.js", "replay/viewer.js")
    if race.status != "racing":
        return ("race/lobby.js",)
    racing = any(seat.player == player and seat.status == "racing" for seat in race.seats)
    return ("race/play.js",) if racing else ("watch/spectate.js",)


routes = [Route("/r/{race_id}", race_page), Route("/r/{race_id}/qr.svg", qr_code)]
