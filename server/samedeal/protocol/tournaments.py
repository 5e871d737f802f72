"""The bodies of the routes for tournaments, and the messages of a tournament's socket."""

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from samedeal.protocol.bots import LevelName
from samedeal.protocol.chat import ChatRules
from samedeal.protocol.limits import ROUNDS, SEED_CHARACTERS
from samedeal.protocol.settings import AfterWin, Countdown, Grade, TimeLimit, Undo, Watch
from samedeal.protocol.to_client import Chat
from samedeal.protocol.views import NamedPlayer

Format: TypeAlias = Literal["points", "knockout"]
TournamentStatus: TypeAlias = Literal["waiting", "running", "finished", "cancelled"]
EntrantStatus: TypeAlias = Literal["in", "withdrawn", "absent", "removed"]
FixtureStatus: TypeAlias = Literal["open", "finished", "cancelled", "void"]
# How a match was settled: by its races, by a side that was missing, or by a tie-break.
Decision: TypeAlias = Literal["bye", "wins", "forfeit", "score", "seed"]

Finalists: TypeAlias = Annotated[int, Meta(ge=2, le=64)]
BestOf: TypeAlias = Literal[1, 3, 5, 7]
Break: TypeAlias = Annotated[int, Meta(ge=0, le=7 * 24 * 3600)]
ReadyWithin: TypeAlias = Annotated[int, Meta(ge=1, le=3600)]
RoundNumber: TypeAlias = Annotated[int, Meta(ge=1, le=ROUNDS + 1)]


class RoundSettings(Struct, frozen=True):
    """A race's settings without its seats. A deal that was given shows as `any`."""

    game: str
    time_limit_s: TimeLimit = 600
    countdown_s: Countdown = 3
    after_win_s: AfterWin = 60
    undo: Undo = "safe"
    watch: Watch = "sealed"
    listed: bool = False
    deal: Grade = "fair"


class NewRound(RoundSettings, frozen=True, forbid_unknown_fields=True):
    """Without a `deal`, a `seed` or a `number`, it gets the grade that best tells who is better.

    The time limit is 600 s for each pack, unless it is given.
    """

    time_limit_s: TimeLimit | UnsetType = UNSET  # type: ignore[assignment]
    deal: Grade | UnsetType = UNSET  # type: ignore[assignment]
    seed: Annotated[str, Meta(max_length=SEED_CHARACTERS)] | None = None
    number: int | None = None


class NewTournament(Struct, frozen=True, forbid_unknown_fields=True):
    """`final` is for `points`, and `best_of` for a `knockout`, which repeats its `rounds` in turn.

    With `starts_at`, rounds start by themselves, `break_s` apart. A lobby lasts `ready_s`.
    """

    name: str
    format: Format
    rounds: Annotated[list[NewRound], Meta(min_length=1, max_length=ROUNDS)]
    final: Finalists | None = None
    best_of: BestOf = 1
    starts_at: int | None = None
    break_s: Break = 60
    ready_s: ReadyWithin | None = None
    listed: bool = False


class WhichRound(Struct, frozen=True, forbid_unknown_fields=True):
    round: RoundNumber


class TournamentChanges(Struct, frozen=True, forbid_unknown_fields=True):
    paused: bool


class NewBots(Struct, frozen=True, forbid_unknown_fields=True):
    level: LevelName = "casual"
    count: Annotated[int, Meta(ge=1, le=16)] = 1


class Entered(Struct):
    player: str
    status: EntrantStatus


class RoundView(Struct, kw_only=True):
    """Until the tournament is over, only the organiser's own requests get `seed` and `number`."""

    round: int
    status: Literal["planned", "running", "ended"]
    final: bool
    settings: RoundSettings
    known_deal: bool
    seed: str | None
    number: int | None = None


class TournamentRace(Struct, kw_only=True):
    """`group` numbers the heats or matches of a round from 0. A `void` race counts for nothing.

    `winners` are those in first place, once it has `finished`.
    """

    id: str
    round: int
    group: int
    players: tuple[str, ...]
    status: FixtureStatus
    winners: tuple[str, ...]


class MatchView(Struct, kw_only=True):
    """The winners of groups 0 and 1 meet in the next round's group 0, and so on.

    `players` has the better seed first, and only one for a bye. `wins` are in the same order.
    """

    round: int
    group: int
    players: list[NamedPlayer]
    wins: list[int]
    winner: str | None
    decided_by: Decision | None


class TournamentStanding(Struct, kw_only=True):
    """Places run 1, 1, 3. In a knockout, `points` are the matches won, byes aside.

    `rounds` has the points of each round so far, and null where the entrant did not race or has
    yet to. `solved` and `score` break ties in `points`. `seed` is a knockout's, from its start.
    `out` says that no more races will come. `final_place` is the place in a final.
    """

    place: int
    player: str
    name: str
    bot: bool
    status: EntrantStatus
    points: float
    solved: int
    score: int
    rounds: list[float | None]
    seed: int | None
    out: bool
    final_place: int | None


class TournamentStandings(Struct):
    standings: list[TournamentStanding]


class Entry(Struct):
    """An entrant's own part. `race` is the id of the race that they have a seat in now."""

    standing: TournamentStanding
    race: str | None
    in_round: bool


class TournamentSummary(Struct, kw_only=True):
    """`round` is the latest that has begun, or 0. `rounds` has all, as far as they are known.

    `next_round_at` is set while a round is waiting to start by itself. `dealing` says that a race
    is waiting for its deal. `entrants` counts those who are `in`, and `rows` the standings.
    `commitment` is the hex SHA-256 of the lot, which the record reveals.
    """

    id: str
    url: str
    name: str
    format: Format
    status: TournamentStatus
    round: int
    rounds: list[RoundView]
    organiser: NamedPlayer
    created_at: int
    starts_at: int | None
    next_round_at: int | None
    paused: bool
    dealing: bool
    ended_early: bool
    final: int | None
    best_of: int
    break_s: int
    ready_s: int
    listed: bool
    commitment: str
    entrants: int
    rows: int


class TournamentView(TournamentSummary, kw_only=True):
    """`you` is null unless the viewer has entered. Who left before any race has the place 0."""

    races: list[TournamentRace]
    standings: list[TournamentStanding]
    matches: list[MatchView]
    you: Entry | None


class _Message(Struct, gc=False, tag=str.lower, omit_defaults=True):
    pass


class TournamentSnapshot(_Message, tag="snapshot", omit_defaults=False):
    """It replaces all before it. It has only the first rows and the latest races and matches.

    `chat` and `chat_rules` are as in a race's snapshot, and so are the chat's messages.
    """

    seq: int
    now: int
    tournament: TournamentView
    chat: list[Chat] = []
    chat_rules: ChatRules | None = None


class TournamentUpdate(_Message, tag="update"):
    """What has changed of the snapshot's part of the tournament.

    Each standing replaces its player's, each race that of its id, and each match that of its round
    and group. `order` is then the players of the first rows. A `summary` replaces those fields.
    """

    seq: int
    summary: TournamentSummary | None = None
    standings: list[TournamentStanding] = []
    order: list[str] | None = None
    races: list[TournamentRace] = []
    matches: list[MatchView] = []


class You(_Message, omit_defaults=False):
    """To an entrant alone, whenever their own part has changed."""

    you: Entry | None


TournamentMessage: TypeAlias = TournamentSnapshot | TournamentUpdate | You
