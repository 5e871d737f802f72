"""Routes for the server's bots and for hints."""

from samedeal.features.bots import hints, seating
from samedeal.features.bots.runner import BotRunner, index_bot_race
from samedeal.infra.jobs import JobQueue
from samedeal.live.hub import Hub
from samedeal.protocol.api import Player
from samedeal.protocol.bots import NewBot, SeatedBot, Suggestion
from samedeal.web.feature import Feature
from samedeal.web.throttle import Limit

feature = Feature(
    __package__,
    background=[BotRunner],
    indexes=[index_bot_race],
    keys_not_backed_up=[r"\{\d+\}:(bots|(hints|bots-lease):.*)"],
)


@feature.post("/races/{race_id}/bots", status=201, limit=Limit.BOTS)
async def add_bot(
    hub: Hub, runner: BotRunner, race_id: str, player: Player, body: NewBot
) -> SeatedBot:
    """Seat one of the server's bots, ready, in a friendly lobby. For its host and its racers."""
    runner.require_capacity()
    return await seating.add_bot(hub, race_id, player.id, body.level)


@feature.route("DELETE", "/races/{race_id}/bots/{bot_id}")
async def remove_bot(hub: Hub, race_id: str, bot_id: str, player: Player) -> None:
    """Take one of the server's bots out of a lobby, by its player id."""
    await seating.remove_bot(hub, race_id, player.id, bot_id)


@feature.post("/races/{race_id}/hint", limit=Limit.WORK)
async def give_hint(hub: Hub, jobs: JobQueue, race_id: str, player: Player) -> Suggestion:
    """The careful player's next move, in solo practice. The run's log will say that it had help."""
    return Suggestion(await hints.hint(hub, jobs, race_id, player.id))
