"""Routes for a race's host."""

from msgspec import UNSET

from samedeal.live.hub import Hub
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import RaceChanges, WhoseSeat
from samedeal.protocol.views import RaceView
from samedeal.race.commands import Cancel, HandOn, HostCommand, Lock, Readmit, Remove, Resize
from samedeal.race.decisions import decide
from samedeal.race.host import require_host
from samedeal.web.feature import Feature

feature = Feature(__package__)


@feature.route("DELETE", "/races/{race_id}/seats/{seat}")
async def remove_seat(hub: Hub, race_id: str, seat: str, player: Player, query: WhoseSeat) -> None:
    """In a lobby, free a seat or open a reserved one. In a race, warn and then end an idle run."""
    if not (seat.isascii() and seat.isdecimal() and len(seat) < 5):
        race = await hub.race(race_id)
        raise Refusal.of("no_seat_numbered", last=race.settings.seats - 1)
    await hub.command(race_id, player.id, Remove(int(seat), query.occupant))


@feature.route("DELETE", "/races/{race_id}/removed/{player_id}")
async def readmit(hub: Hub, race_id: str, player_id: str, player: Player) -> None:
    """Let somebody who was removed from the lobby join again."""
    await hub.command(race_id, player.id, Readmit(player_id))


@feature.route("PATCH", "/races/{race_id}")
async def change_race(hub: Hub, race_id: str, player: Player, body: RaceChanges) -> RaceView:
    """Add seats, lock or unlock the lobby, or hand the host's role on."""
    commands: list[HostCommand] = []
    if body.seats is not UNSET:
        commands.append(Resize(body.seats))
    if body.locked is not UNSET:
        commands.append(Lock(body.locked))
    if body.host is not UNSET:
        commands.append(HandOn(body.host))
    race = await hub.race(race_id)
    require_host(race, player.id)
    # All are tried first, so that one bad field changes nothing.
    for command in commands:
        decide(race, player.id, command, race.at)
    for command in commands:
        await hub.command(race_id, player.id, command)
    return await hub.view(race_id, player.id)


@feature.post("/races/{race_id}/cancel")
async def cancel_race(hub: Hub, race_id: str, player: Player) -> None:
    """Cancel a race that nobody has won yet. It counts for nothing, and has no replay."""
    await hub.command(race_id, player.id, Cancel())
