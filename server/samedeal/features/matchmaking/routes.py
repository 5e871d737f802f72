"""Routes for quick matches."""

import asyncio

from starlette.requests import Request

from samedeal.features.matchmaking.matchmaker import Matchmaker
from samedeal.features.matchmaking.queue import Queue
from samedeal.features.matchmaking.wire import Pairing, QueueState
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.web.extensions import StartButton
from samedeal.web.feature import Feature
from samedeal.web.offer import Offer
from samedeal.web.queries import GameChoice
from samedeal.web.routing import Context
from samedeal.web.slow_answers import hang_up
from samedeal.web.throttle import Limit, Throttle

feature = Feature(
    __package__,
    keys_not_backed_up=[r"\{queue\}:.*"],
    barred_handlers=[lambda store, player: Queue(store.database, store.clock).forget(player)],
    extensions=[StartButton("Quick match", "match", rated=True)],
)


@feature.post("/queue")
async def join_queue(
    matchmaker: Matchmaker,
    offer: Offer,
    throttle: Throttle,
    request: Request,
    player: Player,
    body: GameChoice,
) -> Pairing | None:
    """Wait up to 25 s for a rated opponent. After a 204, asking again keeps the place.

    A player who keeps leaving matches gets a 429 with the reason `left_matches`.
    """
    game = offer.require(body.game).id
    if player.bot:
        raise Refusal.of("bot_in_queue")
    hung_up = asyncio.create_task(hang_up(request))
    try:
        with throttle.socket(request):
            return await matchmaker.wait(
                game, player.id, hung_up, lambda: throttle.spend(request, Limit.RACES)
            )
    finally:
        hung_up.cancel()


@feature.route("DELETE", "/queue")
async def leave_queue(matchmaker: Matchmaker, player: Player) -> None:
    """Leave every game's queue. This cancels a match that has not begun its countdown."""
    await matchmaker.leave(player.id)


@feature.get("/queue")
async def show_queue(matchmaker: Matchmaker, offer: Offer, viewer: str | None) -> QueueState:
    """Who is waiting, by number, and the caller's own match."""
    return await matchmaker.state(viewer, offer.games)


@feature.section("after-featured", "waiting.html")
async def waiting_section(queue: Queue, offer: Offer, viewer: str | None) -> Context:
    counts = await queue.waiting(*offer.games, besides=viewer or "")
    return {"waiting": counts.most_common()}
