"""What a tournament's log holds. As with a race's events, types and fields are only added last."""

from typing import TypeAlias

from msgspec import Struct

from samedeal.protocol.tournaments import (
    BestOf,
    Break,
    Decision,
    Finalists,
    Format,
    ReadyWithin,
    RoundSettings,
)

FORMAT_VERSION = 1


class _Event(Struct, frozen=True, gc=False, tag=str.lower, omit_defaults=True):
    seq: int
    at: int


class RoundPlan(Struct, frozen=True, omit_defaults=True):
    settings: RoundSettings
    seed: str | None
    number: int | None = None

    @property
    def named_deal(self) -> str | int | None:
        return self.seed if self.number is None else self.number

    @property
    def known_deal(self) -> bool:
        return self.named_deal is not None


class Rules(Struct, frozen=True, kw_only=True):
    """What the organiser chose."""

    name: str
    format: Format
    rounds: tuple[RoundPlan, ...]
    final: Finalists | None = None
    best_of: BestOf = 1
    starts_at: int | None = None
    break_s: Break = 60
    ready_s: ReadyWithin = 60
    listed: bool = False


class Created(_Event, frozen=True):
    """Always first. `lot` is a secret that orders those whom nothing else tells apart."""

    format_version: int
    organiser: str
    lot: str
    rules: Rules


class Entered(_Event, frozen=True):
    """For the first time, or again. `level` is set for a bot that the server runs."""

    player: str
    bot: bool
    level: str | None


class Withdrew(_Event, frozen=True):
    player: str


class Removed(_Event, frozen=True):
    """`by` is the organiser, or null for a player who was banned or erased."""

    player: str
    by: str | None


class Paused(_Event, frozen=True):
    paused: bool


class RoundPlanned(_Event, frozen=True, tag="round_planned"):
    """The organiser added or changed a round that had not begun."""

    round: int
    plan: RoundPlan


class RoundStarted(_Event, frozen=True, tag="round_started"):
    """`groups` are its heats or matches. `by` is null if its time had come.

    A knockout's first round has the `ratings` of those who had one, by which it was seeded.
    """

    round: int
    by: str | None
    groups: tuple[tuple[str, ...], ...]
    ratings: dict[str, int]


class RaceAdded(_Event, frozen=True, tag="race_added"):
    """A group needs a race. This event's `seq` is that race's number in the tournament."""

    group: int


class RaceOpened(_Event, frozen=True, tag="race_opened"):
    """The race of this number has been created, with its players seated."""

    number: int
    race: str


class Run(Struct, frozen=True):
    """`moved` says that the racer made a move, and `solved` that they got every card home."""

    player: str
    place: int
    moved: bool
    solved: bool
    score: int


class Outcome(Struct, frozen=True):
    """A race as a tournament counts it. A cancelled one has no `runs`.

    `absent` are those who were not ready in time, or who left its lobby.
    """

    runs: tuple[Run, ...]
    absent: tuple[str, ...]


class RaceEnded(_Event, frozen=True, tag="race_ended"):
    """With `again`, an outage ran into the lobby of a cancelled race, so it does not count."""

    number: int
    outcome: Outcome
    again: bool


class MatchDecided(_Event, frozen=True, tag="match_decided"):
    group: int
    winner: str
    decided_by: Decision


class RoundEnded(_Event, frozen=True, tag="round_ended"):
    round: int


class RoundVoided(_Event, frozen=True, tag="round_voided"):
    """The organiser struck the latest round out. It is the next to be played."""

    round: int


class Placing(Struct, frozen=True):
    """Points are doubled, so that a record holds only whole numbers."""

    place: int
    player: str
    half_points: int
    solved: int
    score: int


class Finished(_Event, frozen=True):
    """`by` is the organiser, or `MODERATOR`, who ended it early. A running round is then void."""

    standings: tuple[Placing, ...]
    by: str | None


class Cancelled(_Event, frozen=True):
    """It ended before any round had."""

    by: str | None


Event: TypeAlias = (
    Created
    | Entered
    | Withdrew
    | Removed
    | Paused
    | RoundPlanned
    | RoundStarted
    | RaceAdded
    | RaceOpened
    | RaceEnded
    | MatchDecided
    | RoundEnded
    | RoundVoided
    | Finished
    | Cancelled
)
