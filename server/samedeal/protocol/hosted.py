"""The races that a player hosts."""

from msgspec import Struct

from samedeal.protocol.views import RaceStatus


class HostedRace(Struct):
    """`at` is when it was made, started or finished. `racers` has names, best first at the end."""

    id: str
    url: str
    game: str
    status: RaceStatus
    at: int
    capacity: int
    racers: list[str]


class HostedRaces(Struct):
    """Open lobbies, then races under way, then finished ones. Of each, the latest is first."""

    races: list[HostedRace]
