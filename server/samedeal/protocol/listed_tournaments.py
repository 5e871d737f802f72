"""Tournaments in brief: the public listing, a player's own, and a player's podiums."""

from msgspec import Struct

from samedeal.protocol.tournaments import Format, TournamentStatus
from samedeal.protocol.views import NamedPlayer


class ListedTournament(Struct, kw_only=True):
    """`at` is when it last changed, or ended. `winners` has up to three who share first place."""

    id: str
    url: str
    name: str
    format: Format
    status: TournamentStatus
    organiser: NamedPlayer
    entrants: int
    round: int
    rounds: int
    next_round_at: int | None
    paused: bool
    at: int
    winners: list[NamedPlayer]


class TournamentListing(Struct):
    """One whose next round is more than an hour away is `coming`, also if it has begun."""

    coming: list[ListedTournament]
    running: list[ListedTournament]
    finished: list[ListedTournament]


class OwnTournaments(Struct):
    tournaments: list[ListedTournament]


class Podium(Struct, kw_only=True):
    """`people` and `bots` count the entrants who made a move. `own` says the player organised it.

    `medal` is false for a small field, and if the organiser chose a deal.
    """

    id: str
    url: str
    name: str
    format: Format
    listed: bool
    at: int
    place: int
    people: int
    bots: int
    own: bool
    known_deal: bool
    medal: bool


class Podiums(Struct):
    podiums: list[Podium]
