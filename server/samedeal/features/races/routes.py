"""Routes for creating, finding and entering races."""

from samedeal.features.deals.dealer import Dealer
from samedeal.features.races import creation
from samedeal.features.races.listing import ListingCache, list_finished_race, list_race
from samedeal.features.races.reports import report
from samedeal.features.races.wire import Report
from samedeal.live.hub import Hub
from samedeal.protocol.api import Listing, Player, SeatTaken
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import NewRace
from samedeal.protocol.to_server import Leave
from samedeal.protocol.views import RaceView
from samedeal.race.commands import Join
from samedeal.race.policies import RATED
from samedeal.web.feature import Feature
from samedeal.web.offer import Offer
from samedeal.web.throttle import Limit

feature = Feature(
    __package__,
    indexes=[list_race],
    finish_effects=[list_finished_race],
    keys_not_backed_up=[r"\{\d+\}:listed"],
)


@feature.get("/races")
async def list_races(listing: ListingCache) -> Listing:
    """The listed races that are open, in progress and lately finished."""
    return await listing.read()


@feature.post("/races", status=201, limit=Limit.RACES, slow=True)
async def create_race(
    hub: Hub, dealer: Dealer, offer: Offer, address: str, player: Player, body: NewRace
) -> RaceView:
    """Create a race. Creating takes no seat."""
    game = offer.require(body.game)
    if body.rated:
        offer.require_rated_races()
    race_id = await creation.create_race(hub, dealer, player.id, game, body, address)
    return await hub.view(race_id, player.id)


@feature.get("/races/{race_id}")
async def show_race(hub: Hub, race_id: str, viewer: str | None) -> RaceView:
    """A race, as this viewer may see it."""
    return await hub.view(race_id, viewer)


@feature.post("/races/{race_id}/join")
async def join_race(hub: Hub, race_id: str, player: Player) -> SeatTaken:
    """Take one's reserved seat, or else the lowest free one. Asking again gives the same one."""
    if player.bot and (await hub.race(race_id)).policy == RATED:
        raise Refusal.of("bot_in_rated_race")
    race = await hub.command(race_id, player.id, Join(player.bot))
    return SeatTaken(race.seat_of[player.id])


@feature.post("/races/{race_id}/leave")
async def leave_race(hub: Hub, race_id: str, player: Player) -> None:
    """Give up or decline a seat before the countdown. That cancels a match and its like."""
    await hub.command(race_id, player.id, Leave())


@feature.get("/races/{race_id}/report", merges="report")
async def show_report(hub: Hub, race_id: str, viewer: str | None) -> Report:
    """How each score came about, and what qualifies a time."""
    return await report(hub, race_id)
