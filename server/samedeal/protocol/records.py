"""Verdicts on records and on lists of moves, positions, and the keys that sign records."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from samedeal.protocol.tournaments import Format, TournamentStanding
from samedeal.protocol.views import Standing
from samedeal.rules.table import Board

PublicKey: TypeAlias = Annotated[str, Meta(pattern="^[0-9a-fA-F]{64}$", max_length=64)]

# Roomy, so that a deck with a few cards too many is told just that.
_DECK_LENGTH = Meta(max_length=2000)


class Signature(Struct, frozen=True):
    """Ed25519, in hex, over the rest of the record as canonical JSON (RFC 8785)."""

    key: PublicKey
    value: Annotated[str, Meta(pattern="^[0-9a-fA-F]{128}$", max_length=128)]


class Fault(Struct, frozen=True):
    """`seq` is the place of the event or the move, from 1. It is null for a signature's fault."""

    code: str
    message: str
    seq: int | None


class Merits(Struct, frozen=True):
    """For each seat, a number at the start and after each of its commands. Lower is ahead.

    At any moment, a seat's place is one more than the count of seats with a lower number.
    """

    seats: dict[int, list[int]]


class VerifyQuery(Struct, frozen=True):
    """`merits` adds those of a valid record to its verdict."""

    merits: bool = False


class Verdict(Struct, frozen=True, omit_defaults=True):
    """`signed_by` is null unless a signature matches, and `standings` unless the record is valid.

    Anybody can sign, and anybody can make up a legal race: compare the key with the server's.
    `hurried` lists the seats of bots that were fast-forwarded, and is left out if there is none.
    """

    valid: bool
    signed_by: str | None
    standings: list[Standing] | None
    error: Fault | None
    hurried: tuple[int, ...] = ()
    merits: Merits | None = None


class TournamentFault(Fault, frozen=True):
    """With a `race`, `seq` counts that race's events, and is null for a fault of the whole race."""

    round: int | None = None
    race: str | None = None


class TournamentFacts(Struct, frozen=True, kw_only=True):
    """`commitment` is the hex SHA-256 of the lot. The tournament showed it from its creation on.

    `races` counts those that were checked, and `known_deals` lists the rounds with a named deal.
    """

    id: str
    name: str
    format: Format
    created_at: int
    commitment: str
    rounds: int
    races: int
    known_deals: list[int]
    void_rounds: int
    ended_early: bool


class TournamentVerdict(Struct, frozen=True):
    """As a race's verdict. `standings` and `tournament` are null unless the record is valid."""

    valid: bool
    signed_by: str | None
    standings: list[TournamentStanding] | None
    error: TournamentFault | None
    tournament: TournamentFacts | None


class MoveList(Struct, frozen=True):
    """Moves on the deal of a `seed`, a `deck` or a `number`. A list may be given as one text."""

    game: str
    moves: list[str] | str
    seed: str | None = None
    deck: Annotated[list[str], _DECK_LENGTH] | Annotated[str, _DECK_LENGTH] | None = None
    number: int | None = None


class MovesVerdict(Struct, frozen=True):
    """The position after the last legal move. Its `score` has no time bonus."""

    valid: bool
    won: bool
    home: int
    score: int
    error: Fault | None


class PositionQuery(Struct, frozen=True):
    """After a seat's first `move` commands, or at the net time `at_ms`.

    Without either it is the seat's last position, and without `seat` the lowest seat's.
    """

    seat: int | None = None
    move: int | None = None
    at_ms: int | None = None


class Position(Struct, frozen=True):
    """`score` is the racer's at that moment, with the cost of undos and a win's bonus."""

    board: Board
    home: int
    score: int


class Key(Struct, frozen=True):
    """A `retired` key signs no more, but the records that it signed still name it."""

    key: PublicKey
    retired: bool


class Keys(Struct, frozen=True):
    """Every signing key that this installation has used, newest first."""

    keys: list[Key]
