"""Whether a race is the one that its tournament called for, and ended as the tournament noted."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import TypeAlias

from msgspec import Struct

from samedeal.protocol.records import Fault
from samedeal.race.commands import Join
from samedeal.race.creation import Plan
from samedeal.race.events import Event, Joined
from samedeal.race.state import Race
from samedeal.records.faults import difference, shown
from samedeal.records.tournaments.faults import Faults, Unsound, fixture_of, race_name
from samedeal.tournament.events import Outcome, RaceEnded, Run
from samedeal.tournament.races import outcome_of, plan_race, seating
from samedeal.tournament.state import Tournament

# The logs are written by different nodes, whose clocks may differ a little.
CLOCK_SLACK_MS = 10_000


class Played(Struct, frozen=True):
    """The little that a tournament needs of a race. `outcome` is None until it is over."""

    plan: Plan
    joins: frozenset[tuple[str, Join]]
    created_at: int
    ended_at: int
    outcome: Outcome | None
    called_off: bool


# By id. A race whose own log is at fault has that fault.
Races: TypeAlias = Mapping[str, Played | Fault]


def played(race: Race, log: Sequence[Event]) -> Played:
    """The log is needed only up to the start."""
    created = race.created
    plan = Plan(
        settings=created.settings,
        deal=race.dealt.number or race.dealt.seed or "",
        policy=race.policy,
        creator=created.creator,
        known_deal=created.known_deal,
        lobby_ms=created.start_by - created.at,
        embargo_until=created.embargo_until,
        opening=race.dealt.opening,
        tally=created.tally,
        source=created.source,
        series=created.series,
        terms=created.terms,
        assignment=created.assignment,
    )
    joins = (each for each in log if isinstance(each, Joined))
    return Played(
        plan,
        frozenset((each.player, Join(each.bot, each.level)) for each in joins),
        created.at,
        race.at,
        outcome_of(race) if race.over and created.assignment else None,
        bool(race.cancelled and race.cancelled.by),
    )


def check_race(
    tournament_id: str,
    state: Tournament,
    ended: RaceEnded,
    races: Races,
    busy_until: dict[str, int],
    faults: Faults,
) -> None:
    """Raises `Unsound`. It keeps in `busy_until` when each player's latest race ended."""
    running, found = state.rounds[-1], fixture_of(state, ended.number)
    assert found
    group, race_id = found[0], found[1].race or ""

    def fault(code: str, problem: str, seq: int | None = None) -> Unsound:
        where = f"Round {running.number}, {race_name(race_id)} ({faults.listed(group.players)})"
        event = f", event {seq}" if seq else ""
        return Unsound(code, f"{where}{event}: {problem}", seq, running.number, race_id)

    race = races.get(race_id)
    if race is None:
        raise fault("missing_race", "The race is missing.")
    if isinstance(race, Fault):
        raise fault(race.code, race.message, race.seq)
    named = running.plan.named_deal
    deal = race.plan.deal if named is None else named
    plan = plan_race(tournament_id, state, running, group, ended.number, deal)
    if race.plan != plan:
        raise fault("wrong_race", _wrong_plan(race.plan, plan, faults))
    joins = {each for each in seating(state, group) if isinstance(each[1], Join)}
    if misfits := sorted({player for player, _ in joins ^ race.joins}):
        problem = f"It does not seat {faults.listed(misfits)} as entered, as a person or a bot."
        raise fault("wrong_race", problem)
    earliest = max(busy_until.get(player, state.created.at) for player in group.players)
    if race.created_at < earliest - CLOCK_SLACK_MS:
        raise fault(
            "wrong_time", "It began before the tournament, or before an earlier race ended."
        )
    if race.ended_at > ended.at + CLOCK_SLACK_MS:
        raise fault("wrong_time", "It ended after the tournament had noted its result.")
    if race.outcome is None:
        raise fault("wrong_outcome", "The tournament noted a result, but the race has not ended.")
    if race.called_off and not ended.again:
        raise fault("wrong_outcome", "It was called off, so it had to be played again.")
    if race.outcome != ended.outcome:
        raise fault("wrong_outcome", _wrong_outcome(ended.outcome, race.outcome, faults))
    busy_until |= dict.fromkeys(group.players, race.ended_at)


def _wrong_plan(found: Plan, right: Plan, faults: Faults) -> str:
    one, other = found.assignment, right.assignment
    if not (one and other) or one.tournament != other.tournament:
        return "This is not a race of this tournament."
    if (one.round, one.number, one.players) != (other.round, other.number, other.players):
        return (
            f"Another race stands in its place: number {shown(one.number)} of round "
            f"{shown(one.round)}, for {faults.listed(one.players)}, and not number {other.number}."
        )
    if found.settings != right.settings:
        return f"It has {difference(found.settings, right.settings, 'its round has')}."
    if (found.deal, found.known_deal) != (right.deal, right.known_deal):
        deal = "the seed that its round names" if right.known_deal else "a secret deal"
        return f"It was not played on {deal}."
    return f"It has {difference(found, right, 'its round has')}."


def _wrong_outcome(noted: Outcome, real: Outcome, faults: Faults) -> str:
    for one, other in zip_longest(noted.runs, real.runs):
        if one != other:
            stated, given = _run(one, faults), _run(other, faults)
            return f"The tournament noted {stated}, but the race gives {given}."
    stated, given = faults.listed(noted.absent), faults.listed(real.absent)
    return f"The tournament noted {stated} as absent, but the race gives {given}."


def _run(run: Run | None, faults: Faults) -> str:
    if run is None:
        return "no further racer"
    remark = ", solved" * run.solved + ", without a move" * (not run.moved)
    return (
        f"{faults.name(run.player)} in place {shown(run.place)} (score {shown(run.score)}{remark})"
    )
