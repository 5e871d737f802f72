"""Routes for rematches and their series."""

from msgspec import UNSET
from msgspec.structs import replace

from samedeal.features.series.planning import Draft
from samedeal.features.series.reader import COST_IN_REQUESTS, SeriesReader, link_replacement
from samedeal.features.series.rematches import Rematches
from samedeal.live.hub import Hub
from samedeal.protocol.api import Player
from samedeal.protocol.series import SeriesReport
from samedeal.protocol.settings import NextRace
from samedeal.protocol.views import RaceView
from samedeal.web.feature import Feature
from samedeal.web.offer import Offer
from samedeal.web.queries import game_id
from samedeal.web.throttle import Limit, Spend

feature = Feature(__package__, indexes=[link_replacement])


@feature.post("/races/{race_id}/rematch", slow=True)
async def create_rematch(
    hub: Hub,
    rematches: Rematches,
    offer: Offer,
    address: str,
    spend: Spend,
    race_id: str,
    player: Player,
    body: NextRace,
) -> RaceView:
    """The next race, the same for all who ask. It takes no seat. The host may give settings."""

    def charge(draft: Draft) -> None:
        offer.require(draft.settings.game)
        if draft.rated:
            offer.require_rated_races()
        spend(Limit.RACES)
        spend(Limit.BOTS, sum(bool(seat.level) for seat in draft.seated))

    wanted = body if body.game is UNSET else replace(body, game=game_id(body.game))
    rematch = await rematches.find_or_create(race_id, player.id, wanted, address, charge)
    return await hub.view(rematch, player.id)


@feature.get("/series/{series_id}")
async def show_series(reader: SeriesReader, spend: Spend, series_id: str) -> SeriesReport:
    """A series, with each race's result. The id of any of its races leads to it."""
    spend(Limit.REQUESTS, COST_IN_REQUESTS)
    return await reader.read(series_id)
