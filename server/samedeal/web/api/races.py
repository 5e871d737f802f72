"""Routes for creating, finding and entering races."""

from starlette.requests import Request

from samedeal.hub import hosting
from samedeal.protocol.api import Games, GameView, Listing, Player, SeatTaken
from samedeal.protocol.settings import NewRace
from samedeal.protocol.to_server import Leave
from samedeal.protocol.views import RaceView
from samedeal.race.commands import Join
from samedeal.race.state import Race
from samedeal.rules.games import GAMES
from samedeal.web.api.routing import Router
from samedeal.web.services import Services
from samedeal.web.throttle import Limit, address_of

router = Router()


@router.get("/games")
async def list_games() -> Games:
    """Every game, with its rules as data."""
    return Games(
        [GameView(each.id, each.name, each.summary, each.rules) for each in GAMES.values()]
    )


@router.get("/races")
async def list_races(services: Services) -> Listing:
    """The listed races that are open, in progress and lately finished."""
    return await services.listing.read()


@router.post("/races", status=201, limit=Limit.RACES)
async def create_race(
    services: Services, request: Request, player: Player, body: NewRace
) -> RaceView:
    """Create a race. Creating takes no seat."""
    race_id = await hosting.create_race(
        services.hub, services.dealer, player.id, body, address_of(request)
    )
    return await services.hub.view(race_id, player.id)


@router.get("/races/{race_id}")
async def show_race(services: Services, race_id: str, viewer: Player | None) -> RaceView:
    """A race, as this viewer may see it."""
    return await services.hub.view(race_id, viewer.id if viewer else None)


@router.post("/races/{race_id}/join")
async def join_race(services: Services, race_id: str, player: Player) -> SeatTaken:
    """Take the lowest free seat. Asking again gives the same one."""
    race = await services.hub.command(race_id, player.id, Join(player.bot))
    return SeatTaken(race.seat_of[player.id])


@router.post("/races/{race_id}/leave")
async def leave_race(services: Services, race_id: str, player: Player) -> None:
    """Give up a seat before the countdown. This cancels a race whose seats were given out."""
    await services.hub.command(race_id, player.id, Leave())


@router.post("/races/{race_id}/rematch")
async def create_rematch(
    services: Services, request: Request, race_id: str, player: Player
) -> RaceView:
    """The next race of a series, the same for all who ask. It takes no seat."""

    def charge(race: Race) -> None:
        bots = sum(bool(seat.level) for seat in race.seats.values())
        services.throttle.spend(request, Limit.RACES)
        services.throttle.spend(request, Limit.BOTS, bots)

    address = address_of(request)
    rematch = await services.rematches.find_or_create(race_id, player.id, address, charge)
    return await services.hub.view(rematch, player.id)
