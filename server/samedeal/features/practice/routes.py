"""The route that makes a practice race from a finished one."""

from samedeal.live.hub import Hub
from samedeal.protocol.api import Player
from samedeal.protocol.practice import NewPractice
from samedeal.protocol.views import RaceView, Source
from samedeal.race.commands import Join
from samedeal.records.practice import plan_practice
from samedeal.web.feature import Feature
from samedeal.web.throttle import Limit

feature = Feature(__package__)


@feature.post("/races/{race_id}/practice", status=201, limit=Limit.RACES)
async def create_practice(hub: Hub, race_id: str, player: Player, body: NewPractice) -> RaceView:
    """An unrated solo race on a finished race's deal. The caller is seated, and yet to be ready."""
    race = (await hub.revealed(race_id)).race
    seat = min(race.seats) if body.seat is None and body.move is not None else body.seat
    plan = plan_practice(race, Source(race_id, seat), body.move, player.id)
    practice = await hub.create(plan, [(player.id, Join(player.bot))])
    return await hub.view(practice, player.id)
