"""A series of rematches, as anybody may see it."""

from typing import Literal

from msgspec import Struct

from samedeal.protocol.views import RaceStatus, Standing


class SeriesStanding(Struct):
    """Places go by wins, and run 1, 1, 3. `races` counts the finished races that it was in."""

    place: int
    player: str
    name: str
    bot: bool
    wins: int
    races: int


class SeriesRace(Struct):
    """`results` are null until it has finished. A dead heat, or a race of one, has no `winner`.

    A race that is damaged, or that a newer release stored, is `unreadable`, and has no `game`.
    """

    number: int
    id: str
    url: str
    game: str | None
    status: RaceStatus | Literal["unreadable"]
    winner: str | None
    results: list[Standing] | None


class SeriesReport(Struct, kw_only=True):
    """A series has the id of its first race. `winner` is the player who has `first_to` wins.

    `races` leaves out cancelled rematches, and `current` is the last of them. Once the series has
    ended, a rematch begins the series `next`.
    """

    id: str
    url: str
    first_to: int | None
    winner: str | None
    standings: list[SeriesStanding]
    races: list[SeriesRace]
    current: str
    next: str | None
