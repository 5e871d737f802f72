"""The route and the profile's section that show a host their own races."""

from samedeal.features.hosts.index import hosted_races, index_hosted
from samedeal.live.hub import Hub
from samedeal.protocol.api import Player
from samedeal.protocol.hosted import HostedRaces
from samedeal.web.feature import Feature
from samedeal.web.routing import Context

feature = Feature(__package__, indexes=[index_hosted])


@feature.get("/me/races")
async def list_hosted_races(hub: Hub, player: Player) -> HostedRaces:
    """The latest races that the caller made or was handed, but for those in their history."""
    races, outage = await hosted_races(hub, player.id)
    if outage:
        raise outage
    return HostedRaces(races)


@feature.section("profile", "hosted.html")
async def hosted_section(hub: Hub, player_id: str, viewer: str | None) -> Context | None:
    if viewer != player_id:
        return None
    races, outage = await hosted_races(hub, player_id)
    return {"hosted": races, "archive_away": bool(outage)} if races or outage else None
