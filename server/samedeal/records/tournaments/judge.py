"""Whether a tournament's log could have happened, given its races.

As with a race, no event is trusted: the command behind it is decided again.
"""

from collections.abc import Mapping, Sequence

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import ROUNDS
from samedeal.race.events import MODERATOR
from samedeal.records.faults import out_of_order
from samedeal.records.tournaments.faults import Faults, Unsound, fixture_of
from samedeal.records.tournaments.races import Races, check_race
from samedeal.records.tournaments.record import counted_races
from samedeal.tournament import commands, events
from samedeal.tournament.commands import Command
from samedeal.tournament.decisions import decide, due
from samedeal.tournament.events import Created, Event
from samedeal.tournament.state import Tournament
from samedeal.tournament.transitions import begin, evolve


def judge_tournament(
    tournament_id: str, log: Sequence[Event], races: Races, names: Mapping[str, str]
) -> Tournament:
    """The tournament after a log of a known version, or after its first part.

    Raises `Unsound`, worded with `names`.
    """
    if not log or not isinstance(log[0], Created):
        raise Unsound("wrong_event", "A log starts with a created event.", 1)
    _check_created(log[0])
    state, counted = begin(log[0]), counted_races(log)
    busy_until: dict[str, int] = {}
    for event in log[1:]:
        faults = Faults(state, names)
        _decide_again(state, event, faults)
        if isinstance(event, events.RaceEnded):
            if event.number in counted:
                check_race(tournament_id, state, event, races, busy_until, faults)
            else:
                _check_void_outcome(state, event)
        state = evolve(state, event)
    return state


def _check_created(created: Created) -> None:
    if created.seq != 1 or created.at < 1:
        fault = out_of_order(created, 1, 1).fault
        raise Unsound(fault.code, fault.message, 1)
    rules = created.rules
    if not 1 <= len(rules.rounds) <= ROUNDS:
        raise Unsound("wrong_event", f"A tournament starts with 1 to {ROUNDS} rounds.", 1)
    if rules.final if rules.format == "knockout" else rules.best_of > 1:
        raise Unsound("wrong_event", "The tournament mixes the rules of two formats.", 1)


def _decide_again(state: Tournament, event: Event, faults: Faults) -> None:
    if event.seq != state.seq + 1 or event.at < state.at:
        raise faults.out_of_order(event)
    decided = due(state, event.at)
    if decided is None and (cause := _cause_of(state, event)):
        try:
            decided = decide(state, *cause, event.at)
        except Refusal as refusal:
            raise faults.refused(event, refusal) from None
    if decided != event:
        raise faults.unexpected(event, decided)


def _cause_of(state: Tournament, event: Event) -> tuple[str | None, Command] | None:
    """Who asked, or None for the server, and for what. None for an event that needs no command."""
    organiser = state.created.organiser
    match event:
        case events.Entered(level=str(level)):
            return organiser, commands.AddBot(event.player, level)
        case events.Entered():
            return event.player, commands.Enter(event.bot)
        case events.Withdrew():
            return event.player, commands.Withdraw()
        case events.Removed():
            return event.by, (commands.Remove if event.by else commands.Bar)(event.player)
        case events.Paused():
            return organiser, commands.Pause(event.paused)
        case events.RoundPlanned():
            return organiser, commands.PlanRound(event.round, event.plan)
        case events.RoundStarted():
            return event.by, commands.StartRound(event.round, event.ratings)
        case events.RaceOpened():
            return None, commands.NoteOpened(event.number, event.race)
        case events.RaceEnded() if (found := fixture_of(state, event.number)) and found[1].race:
            return None, commands.NoteEnded(event.number, found[1].race, event.outcome, event.again)
        case events.RoundVoided():
            return organiser, commands.VoidRound(event.round)
        case events.Finished() | events.Cancelled() if event.by == MODERATOR:
            return None, commands.Close()
        case events.Finished() | events.Cancelled():
            # It ends by itself when a round's time has come and too few are left for it.
            command = commands.End() if event.by else commands.StartRound(len(state.rounds) + 1)
            return event.by, command
    return None


def _check_void_outcome(state: Tournament, event: events.RaceEnded) -> None:
    """The record lacks its race, so only this much can be asked of it."""
    played = state.rounds[-1]
    named = [*(run.player for run in event.outcome.runs), *event.outcome.absent]
    players = played.groups[played.group_of[event.number]].players
    if len({*named}.intersection(players)) != len(named):
        message = f"A result of round {played.number} names somebody twice, or who had no seat."
        raise Unsound("wrong_outcome", message, event.seq, played.number)
