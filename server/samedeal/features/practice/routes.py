"""The routes that make a practice race from another race, and lead back to that."""

from contextlib import suppress

from samedeal.features.practice.restart import restart
from samedeal.infra.keys import derived_id
from samedeal.live.hub import Hub
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.practice import NewPractice, PracticeReport
from samedeal.protocol.to_server import Ready
from samedeal.protocol.views import RaceView, Source
from samedeal.race.commands import Join
from samedeal.race.policies import is_practice
from samedeal.records.practice import plan_playing_on, plan_practice, was_cut_off
from samedeal.web.feature import Feature
from samedeal.web.offer import Offer
from samedeal.web.throttle import Limit

feature = Feature(__package__)


@feature.post("/races/{race_id}/practice", status=201, limit=Limit.RACES)
async def create_practice(
    hub: Hub, offer: Offer, race_id: str, player: Player, body: NewPractice
) -> RaceView:
    """An unrated solo race on a finished race's deal. The caller is seated, and yet to be ready."""
    race = (await hub.revealed(race_id)).race
    offer.require(race.created.game)
    seat = min(race.seats) if body.seat is None and body.move is not None else body.seat
    plan = plan_practice(race, Source(race_id, seat), body.move, player.id)
    practice = await hub.create(plan, [(player.id, Join(player.bot))])
    return await hub.view(practice, player.id)


@feature.post("/races/{race_id}/play-on", limit=Limit.RACES)
async def play_on(hub: Hub, offer: Offer, race_id: str, player: Player) -> RaceView:
    """Practice from where the caller was cut off, already started. Asking again gives the same."""
    race = (await hub.revealed(race_id)).race
    offer.require(race.created.game)
    plan = plan_playing_on(race_id, race, player.id)
    practice = _playing_on_id(race_id, player.id)
    await hub.create(plan, [(player.id, Join(player.bot)), (player.id, Ready())], practice)
    return await hub.view(practice, player.id)


@feature.post("/races/{race_id}/restart", limit=Limit.RACES)
async def restart_practice(hub: Hub, offer: Offer, race_id: str, player: Player) -> RaceView:
    """End the caller's solo practice, and start it again as a known deal, with no countdown."""
    offer.require((await hub.race(race_id)).created.game)
    return await hub.view(await restart(hub, race_id, player), player.id)


@feature.get("/races/{race_id}/source")
async def show_source(hub: Hub, race_id: str, player: Player) -> Source:
    """The run that the caller's practice was made from. The race itself says so only at its end."""
    race = await hub.race(race_id)
    # A ghost race has a source too, whose replay would show the deal.
    own_practice = player.id in race.seat_of and is_practice(race.policy, len(race.seats))
    if not (own_practice and race.created.source):
        raise Refusal.of("not_your_practice")
    return race.created.source


@feature.section("report")
async def report_fields(hub: Hub, race_id: str, viewer: str | None) -> PracticeReport:
    race = await hub.race(race_id)
    if viewer and was_cut_off(race, viewer):
        with suppress(Refusal):
            practice = _playing_on_id(race_id, viewer)
            if (await hub.race(practice)).status == "finished":
                return PracticeReport(practice)
    return PracticeReport(None)


def _playing_on_id(race_id: str, player: str) -> str:
    """One for each run, so that a second press or a second tab leads to the same table."""
    return derived_id(f"playing on:{race_id}:{player}")
