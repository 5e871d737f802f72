"""What an event does to a tournament. Events are trusted here; `decide` is what checks them."""

from collections.abc import Iterable
from functools import reduce

from msgspec.structs import replace

from samedeal.tournament import events
from samedeal.tournament.events import Created, Event, Outcome
from samedeal.tournament.pairing import seeded
from samedeal.tournament.state import Entrant, Fixture, Group, Round, Tournament

# After a pause, nobody is sent into a race without notice.
_NOTICE_MS = 10_000


def begin(created: Created) -> Tournament:
    plans = dict(enumerate(created.rules.rounds, 1))
    return Tournament(created, created.seq, created.at, plans, created.rules.starts_at)


def fold(log: Iterable[Event]) -> Tournament:
    rest = iter(log)
    created = next(rest, None)
    if not isinstance(created, Created):
        raise ValueError("A tournament's log starts with a created event.")
    return reduce(evolve, rest, begin(created))


def evolve(state: Tournament, event: Event) -> Tournament:
    return replace(_after(state, event), seq=event.seq, at=event.at)


def _after(state: Tournament, event: Event) -> Tournament:
    match event:
        case events.Entered():
            return _with_entrants(state, {event.player: Entrant(event.bot, event.level)})
        case events.Withdrew():
            return _with_entrant(state, event.player, withdrawn=True)
        case events.Removed():
            return _with_entrant(state, event.player, removed=True)
        case events.Paused():
            next_at = state.next_at and max(state.next_at, event.at + _NOTICE_MS)
            return replace(state, paused=event.paused, next_at=next_at)
        case events.RoundPlanned():
            return replace(state, plans={**state.plans, event.round: event.plan})
        case events.RoundStarted():
            return _round_started(state, event)
        case events.RoundEnded():
            return _with_break(_with_round(state, ended=True), event.at)
        case events.RoundVoided():
            return _with_break(_voided(state), event.at + _NOTICE_MS)
        case events.Finished():
            state = replace(state, abandoned=event.at >= (state.deadline or 0))
            state = _voided(state) if state.running_round else state
            early = len(state.rounds) < state.last_round
            return replace(state, status="finished", standings=event.standings, ended_early=early)
        case events.Cancelled():
            return replace(_voided(state) if state.rounds else state, status="cancelled")
    return _after_in_round(state, state.rounds[-1], event)


def _after_in_round(state: Tournament, running: Round, event: Event) -> Tournament:
    match event:
        case events.RaceAdded():
            fixtures = (*running.groups[event.group].fixtures, Fixture(event.seq))
            state = _with_round(state, group_of={**running.group_of, event.seq: event.group})
            return _with_group(state, event.group, fixtures=fixtures, racing=True)
        case events.RaceOpened():
            return _with_last_fixture(state, running.group_of[event.number], race=event.race)
        case events.RaceEnded():
            index = running.group_of[event.number]
            state = _with_last_fixture(state, index, outcome=event.outcome, again=event.again)
            if not event.again:
                state = _with_attendance(state, running.number, event.outcome)
            return _with_group(state, index, racing=False, done=not (state.knockout or event.again))
        case events.MatchDecided():
            decided = {"winner": event.winner, "decided_by": event.decided_by}
            return _with_group(state, event.group, done=True, **decided)
    raise ValueError(f"Event {event.seq} belongs at the start of a log.")


def _round_started(state: Tournament, event: events.RoundStarted) -> Tournament:
    if state.knockout and not state.rounds:
        field = seeded(state, event.ratings)
        state = replace(state, seeds={player: seed for seed, player in enumerate(field, 1)})
    number, groups = event.round, tuple(map(Group, event.groups))
    started = Round(number, state.plan_for(number), state.is_final(number), groups)
    return replace(state, status="running", rounds=(*state.rounds, started))


def _voided(state: Tournament) -> Tournament:
    """Nobody has missed a round that is void."""
    *kept, struck = state.rounds
    excused = {
        player: replace(entrant, missed=entrant.missed[:-1])
        for player, entrant in state.entrants.items()
        if entrant.missed[-1:] == (struck.number,)
    }
    state = replace(state, rounds=tuple(kept), void=(*state.void, struck))
    return replace(_with_entrants(state, excused), seeds=state.seeds if kept else {})


def _with_attendance(state: Tournament, number: int, outcome: Outcome) -> Tournament:
    entrants = state.entrants
    changed = {
        p: replace(entrants[p], missed=(*entrants[p].missed, number)) for p in outcome.absent
    }
    back = (run.player for run in outcome.runs if entrants[run.player].missed)
    changed |= {player: replace(entrants[player], missed=()) for player in back}
    return _with_entrants(state, changed) if changed else state


def _with_break(state: Tournament, since: int) -> Tournament:
    automatic = state.rules.starts_at is not None
    return replace(state, next_at=since + state.rules.break_s * 1000 if automatic else None)


def _with_entrant(state: Tournament, player: str, **changes: object) -> Tournament:
    return _with_entrants(state, {player: replace(state.entrants[player], **changes)})


def _with_entrants(state: Tournament, changed: dict[str, Entrant]) -> Tournament:
    return replace(state, entrants={**state.entrants, **changed})


def _with_round(state: Tournament, **changes: object) -> Tournament:
    return replace(state, rounds=(*state.rounds[:-1], replace(state.rounds[-1], **changes)))


def _with_group(state: Tournament, index: int, **changes: object) -> Tournament:
    groups = list(state.rounds[-1].groups)
    groups[index] = replace(groups[index], **changes)
    return _with_round(state, groups=tuple(groups))


def _with_last_fixture(state: Tournament, index: int, **changes: object) -> Tournament:
    *earlier, last = state.rounds[-1].groups[index].fixtures
    return _with_group(state, index, fixtures=(*earlier, replace(last, **changes)))
