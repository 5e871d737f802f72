"""What there is to say of a finished race besides its standings."""

from msgspec import Struct

from samedeal.protocol.league import Ghost, GhostTally
from samedeal.protocol.views import Source


class ScorePart(Struct):
    """`count` things, each worth `each` points."""

    count: int
    each: int


class ScoreParts(Struct):
    """They add up to the score. `home` leaves out Aces that were dealt there."""

    home: ScorePart
    turned_up: ScorePart
    undos: ScorePart
    seconds_left: ScorePart


class RunReport(Struct):
    """`hurried` is for a bot that played out at speed. A banned or erased player has no profile."""

    seat: int
    parts: ScoreParts
    hurried: bool
    has_profile: bool


class GhostVerdict(Struct):
    """The places of a ghost race's racer and of its ghost. A dead heat is 1 and 1."""

    ghost: Ghost
    source: Source
    place: int
    ghost_place: int


class Report(Struct):
    """`opening_moves` were made before the start, in practice from a position or against its ghost.

    `challenges` is for the ghost of the caller's own run, once somebody has raced it.
    """

    opening_moves: int
    runs: list[RunReport]
    against: GhostVerdict | None
    challenges: GhostTally | None
