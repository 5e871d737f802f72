"""A tournament after some of its events. It is immutable."""

from collections.abc import Mapping
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from samedeal.protocol.tournaments import Decision, EntrantStatus, TournamentStatus
from samedeal.tournament.events import Created, Outcome, Placing, RoundPlan, Rules

# Logs are judged by these, so changing one takes a new format version.
IDLE_MS = 30 * 24 * 60 * 60 * 1000
MISSES_ALLOWED = {"points": 1, "knockout": 0}


class Entrant(Struct, frozen=True):
    """`missed` has the rounds that they have missed in a row."""

    bot: bool
    level: str | None
    withdrawn: bool = False
    removed: bool = False
    missed: tuple[int, ...] = ()


class Fixture(Struct, frozen=True):
    """A race of the tournament. `race` is its id, once it has been created."""

    number: int
    race: str | None = None
    outcome: Outcome | None = None
    again: bool = False


class Group(Struct, frozen=True):
    """A heat, or a match with its better seed first. Its races follow each other."""

    players: tuple[str, ...]
    fixtures: tuple[Fixture, ...] = ()
    racing: bool = False
    done: bool = False
    winner: str | None = None
    decided_by: Decision | None = None

    @property
    def outcomes(self) -> list[Outcome]:
        """Those that count."""
        return [each.outcome for each in self.fixtures if each.outcome and not each.again]


class Round(Struct, frozen=True):
    """`group_of` has each race's group, by the race's number."""

    number: int
    plan: RoundPlan
    final: bool
    groups: tuple[Group, ...]
    group_of: Mapping[int, int] = {}
    ended: bool = False


class Tournament(Struct, frozen=True):
    """`plans` has the rounds that the organiser has set, by number. `void` ones were struck out.

    `seeds` is a knockout's field, the best first. `next_at` is when the next round starts by
    itself, unless it is paused.
    """

    created: Created
    seq: int
    at: int
    plans: Mapping[int, RoundPlan]
    next_at: int | None
    status: TournamentStatus = "waiting"
    entrants: Mapping[str, Entrant] = {}
    seeds: Mapping[str, int] = {}
    rounds: tuple[Round, ...] = ()
    void: tuple[Round, ...] = ()
    paused: bool = False
    ended_early: bool = False
    abandoned: bool = False
    standings: tuple[Placing, ...] = ()

    @property
    def rules(self) -> Rules:
        return self.created.rules

    @property
    def knockout(self) -> bool:
        return self.rules.format == "knockout"

    @property
    def over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def running_round(self) -> Round | None:
        return self.rounds[-1] if self.rounds and not self.rounds[-1].ended else None

    @property
    def next_round_at(self) -> int | None:
        return None if self.paused or self.over or self.running_round else self.next_at

    @property
    def deadline(self) -> int | None:
        """One that its organiser has abandoned ends as it stands."""
        return None if self.over else max(self.at, self.next_round_at or 0) + IDLE_MS

    @property
    def active(self) -> list[str]:
        return [player for player in self.entrants if self.status_of(player) == "in"]

    @property
    def last_round(self) -> int:
        """Until a knockout starts, that depends on who else enters."""
        if self.knockout:
            return max(len(self.seeds or self.active) - 1, 1).bit_length()
        return len(self.plans) + bool(self.rules.final)

    def open_fixtures(self) -> list[tuple[Group, Fixture]]:
        """The races that it is waiting for."""
        groups = self.running_round.groups if self.running_round else ()
        return [(group, group.fixtures[-1]) for group in groups if group.racing]

    def status_of(self, player: str) -> EntrantStatus:
        entrant = self.entrants[player]
        if entrant.removed or entrant.withdrawn:
            return "removed" if entrant.removed else "withdrawn"
        return "absent" if len(entrant.missed) > MISSES_ALLOWED[self.rules.format] else "in"

    def is_final(self, number: int) -> bool:
        return bool(self.knockout or self.rules.final) and number == self.last_round

    def plan_for(self, number: int) -> RoundPlan:
        if number in self.plans:
            return self.plans[number]
        if self.knockout:
            return self.rules.rounds[(number - 1) % len(self.rules.rounds)]
        # A final is on the last round's terms, but a deal that was named is known by then.
        last = self.plans[len(self.plans)]
        return RoundPlan(replace(last.settings, deal="fair"), None) if last.known_deal else last

    def lot_of(self, player: str) -> str:
        """The lower goes first."""
        return sha256(f"{self.created.lot}:{player}".encode()).hexdigest()
