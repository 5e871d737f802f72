"""The requests and answers of the routes for quick matches."""

from msgspec import Struct


class Pairing(Struct):
    """Both players are seated, and each has still to send `ready`."""

    race: str
    seat: int


class QueueState(Struct):
    """How many others wait for each game, and the quick match that the caller is in, if any.

    `dealing` has the games at which the caller has an opponent, and waits only for a deal.
    """

    waiting: dict[str, int]
    race: str | None
    dealing: list[str] = []
