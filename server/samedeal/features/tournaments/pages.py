"""The form for a new tournament, and a tournament's page, projector's view and QR code."""

from msgspec import UNSET, Struct, field
from msgspec.structs import asdict, replace
from starlette.requests import Request
from starlette.responses import Response

from samedeal.features.games.catalogue import menu
from samedeal.features.games.views import game_view
from samedeal.features.tournaments.forms import READY_S
from samedeal.features.tournaments.tournaments import Tournaments
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import NAME_CHARACTERS, ROUNDS, SEED_CHARACTERS
from samedeal.protocol.names import made_up_name
from samedeal.protocol.settings import usual_time_limit_s
from samedeal.protocol.tournaments import NewRound, NewTournament, TournamentView
from samedeal.rules.games import GAMES
from samedeal.tournament.events import RoundPlan
from samedeal.tournament.state import Tournament
from samedeal.tournament.views import tournament_url
from samedeal.web.feature import Feature
from samedeal.web.identity import visitor
from samedeal.web.offer import Offer
from samedeal.web.qr import qr_image
from samedeal.web.rendering import error_page
from samedeal.web.routing import Context
from samedeal.web.throttle import Spend

_MISSING = "Check that the link is whole, or ask the organiser to send it again."
# What `screens/tournament/round-fields.js` builds a round's fields from.
_ROUND_FORM = {
    "games": {game.id: game.name for game in GAMES.values()},
    "most_rounds": ROUNDS,
    "seed_characters": SEED_CHARACTERS,
}

feature = Feature(__package__)


class _FormOptions(Struct):
    source: str | None = field(default=None, name="from")


@feature.page("/t/new", "tournament-new.html")
async def new_tournament(
    tournaments: Tournaments, offer: Offer, request: Request, query: _FormOptions
) -> Context:
    shown = _blank(offer)
    if query.source:
        view = await tournaments.view(query.source, None)
        shown = _again(await tournaments.state(query.source))
        shown = replace(shown, name=view.name, listed=view.listed)
    return {"page_data": {**await _form_data(offer, request), "shown": shown}}


@feature.page("/t/{tournament_id}", "tournament.html")
async def tournament_page(
    tournaments: Tournaments, offer: Offer, request: Request, tournament_id: str
) -> Context | Response:
    page_data = await _form_data(offer, request)
    return await _page(tournaments, request, tournament_id, page_data)


@feature.page("/t/{tournament_id}/screen", "tournament-screen.html")
async def projector(
    tournaments: Tournaments, request: Request, tournament_id: str
) -> Context | Response:
    games = {game.id: game_view(game) for game in GAMES.values()}
    return await _page(tournaments, request, tournament_id, {"games": games})


@feature.page("/t/{tournament_id}/qr.svg")
async def tournament_qr_code(
    tournaments: Tournaments, origin: str, spend: Spend, tournament_id: str
) -> Response:
    await tournaments.state(tournament_id)
    return qr_image(origin + tournament_url(tournament_id), spend)


async def _page(
    tournaments: Tournaments, request: Request, tournament_id: str, page_data: Context
) -> Context | Response:
    try:
        view = await tournaments.view(tournament_id, None)
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        return await error_page(request, 404, _MISSING, heading="This tournament is not here")
    return {
        "tournament": view,
        "played": _game_names(view),
        "page_data": {**page_data, "tournament": view.id},
    }


async def _form_data(offer: Offer, request: Request) -> Context:
    """What the fields for a round and for the visitor's name need."""
    viewer = await visitor(request)
    name = viewer.name if viewer else made_up_name()
    return {**_ROUND_FORM, "menu": menu(offer), "name": name, "name_characters": NAME_CHARACTERS}


def _game_names(view: TournamentView) -> list[str]:
    return list(dict.fromkeys(GAMES[each.settings.game].name for each in view.rounds))


def _blank(offer: Offer) -> NewTournament:
    first = NewRound(offer.first.id, usual_time_limit_s(offer.first))
    return NewTournament("", "points", [first] * 3, ready_s=READY_S)


def _again(state: Tournament) -> NewTournament:
    """With the rounds as they were last planned. Anybody may ask, so it has no seeds."""
    rounds = [_unseeded(state.plan_for(number + 1)) for number in range(max(state.plans))]
    return replace(NewTournament(**asdict(state.rules)), rounds=rounds)


def _unseeded(plan: RoundPlan) -> NewRound:
    deal = UNSET if plan.known_deal else plan.settings.deal
    return replace(NewRound(**asdict(plan.settings)), deal=deal)
