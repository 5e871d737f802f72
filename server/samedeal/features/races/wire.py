"""The requests and answers of the routes for a finished race's report."""

from msgspec import Struct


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


class Report(Struct):
    """`opening_moves` were made before the start, as in practice from a position."""

    opening_moves: int
    runs: list[RunReport]
