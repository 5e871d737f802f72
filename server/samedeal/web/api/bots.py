"""Routes for the server's bots, for hints and for reviews."""

from starlette.requests import Request

from samedeal.bots import hints, seating
from samedeal.protocol.api import Player
from samedeal.protocol.bots import NewBot, RaceReview, SeatedBot, Suggestion
from samedeal.web.api.routing import Router
from samedeal.web.services import Services
from samedeal.web.throttle import Limit

router = Router()


@router.post("/races/{race_id}/bots", status=201, limit=Limit.BOTS)
async def add_bot(services: Services, race_id: str, player: Player, body: NewBot) -> SeatedBot:
    """Seat one of the server's bots, ready, in a friendly lobby. For its creator and its racers."""
    services.bots.require_room()
    return await seating.add_bot(services.hub, race_id, player.id, body.level)


@router.route("DELETE", "/races/{race_id}/bots/{bot_id}")
async def remove_bot(services: Services, race_id: str, bot_id: str, player: Player) -> None:
    """Take one of the server's bots out of a lobby, by its player id."""
    await seating.remove_bot(services.hub, race_id, player.id, bot_id)


@router.post("/races/{race_id}/hint", limit=Limit.WORK)
async def give_hint(services: Services, race_id: str, player: Player) -> Suggestion:
    """The careful player's next move, in solo practice. The run's log will say that it had help."""
    return Suggestion(await hints.hint(services.hub, services.workers, race_id, player.id))


@router.get("/races/{race_id}/review")
async def review_race(services: Services, request: Request, race_id: str) -> RaceReview:
    """Where each run of a finished race went wrong. Ask again until it is `complete`."""
    # Only the request that sets the solver going counts as work, so a crowd may wait for it.
    return await services.reviewer.review(
        race_id, charge=lambda: services.throttle.spend(request, Limit.WORK)
    )
