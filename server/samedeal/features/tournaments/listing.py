"""The routes and the sections of other pages that list tournaments."""

from collections.abc import Collection

from samedeal.features.profiles.profiles import EventSource, Profiles
from samedeal.features.profiles.wire import PastEvent
from samedeal.features.tournaments.directory import PEOPLE_FOR_A_MEDAL, Directory, read_briefs
from samedeal.features.tournaments.index import KEYS
from samedeal.live.store import Store
from samedeal.protocol.api import Player
from samedeal.protocol.listed_tournaments import OwnTournaments, Podiums, TournamentListing
from samedeal.tournament.views import tournament_url
from samedeal.web.feature import Feature
from samedeal.web.routing import Context


async def _past_events(store: Store, ids: Collection[str]) -> list[PastEvent]:
    briefs = await read_briefs(store, ids)
    return [PastEvent(each.id, tournament_url(each.id), each.name, each.listed) for each in briefs]


feature = Feature(
    __package__,
    extensions=[EventSource(_past_events)],
    keys_not_backed_up=[rf"\{{\d+\}}:{name}" for name in KEYS],
)


@feature.get("/tournaments")
async def list_tournaments(directory: Directory) -> TournamentListing:
    """A few listed tournaments of each kind, as on the home page. It may be a second old."""
    return await directory.listing()


@feature.get("/me/tournaments")
async def list_own_tournaments(directory: Directory, player: Player) -> OwnTournaments:
    """Those that the caller organises or is entered in, and that are not over."""
    return OwnTournaments(await directory.own(player.id))


@feature.get("/players/{player_id}/podiums")
async def list_podiums(
    directory: Directory, profiles: Profiles, player_id: str, viewer: str | None
) -> Podiums:
    """A player's latest places from 1 to 3. Only they see those of unlisted tournaments."""
    owner = await profiles.owner(player_id)
    return Podiums(await directory.podiums(owner.id, viewer))


@feature.section("home", "tournament-listing.html")
async def home_section(directory: Directory) -> Context:
    return {"listing": await directory.listing()}


@feature.section("profile", "own-tournaments.html")
async def own_section(directory: Directory, player_id: str, viewer: str | None) -> Context | None:
    own = await directory.own(player_id) if viewer == player_id else []
    return {"tournaments": own} if own else None


@feature.section("profile", "podiums.html")
async def podium_section(
    directory: Directory, player_id: str, viewer: str | None
) -> Context | None:
    podiums = await directory.podiums(player_id, viewer)
    return {"podiums": podiums, "people_for_a_medal": PEOPLE_FOR_A_MEDAL} if podiums else None
