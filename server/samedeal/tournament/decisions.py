"""Which event a command leads to, and which events follow by themselves."""

from msgspec.structs import replace

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import ENTRANTS, ROUNDS, TOURNAMENT_BOTS, TOURNAMENT_EVENTS
from samedeal.race.events import MODERATOR
from samedeal.tournament import commands, events
from samedeal.tournament.commands import Command
from samedeal.tournament.events import Event
from samedeal.tournament.matches import decision
from samedeal.tournament.pairing import next_groups
from samedeal.tournament.state import Round, Tournament
from samedeal.tournament.table import placings

# So that a server which keeps failing cannot hold a round up for ever.
MOST_REPLAYS = 3
_UNLIMITED = (events.RoundStarted, events.Finished, events.Cancelled)


def decide(state: Tournament, player: str | None, command: Command, now: int) -> Event | None:
    """The command's event, or None if it would change nothing. Raises `Refusal`."""
    if isinstance(command, commands.ServerCommand):
        return None if state.over else _for_server(state, command, now)
    if isinstance(command, commands.StartRound) and player is None:
        return _start_on_time(state, command, now)
    if isinstance(command, commands.OrganiserCommand):
        require_organiser(state, player)
        return _for_organiser(state, command, now)
    if player is None:
        raise Refusal.of("token_needed")
    if isinstance(command, commands.Enter):
        return _enter(state, player, command.bot, None, now)
    entrant = state.entrants.get(player)
    if state.over or not entrant or entrant.withdrawn or entrant.removed:
        return None
    return events.Withdrew(state.seq + 1, now, player)


def decide_within_limits(
    state: Tournament, player: str | None, command: Command, now: int
) -> Event | None:
    """For live tournaments. Verifiers ignore the limits. Past them, rounds still start and end."""
    event = decide(state, player, command, now)
    if isinstance(event, events.Entered):
        _require_room(state, event)
    exempt = player is None or isinstance(event, _UNLIMITED)
    if event and event.seq > TOURNAMENT_EVENTS and not exempt:
        raise Refusal.of("too_many_tournament_changes")
    return event


def due(state: Tournament, now: int) -> Event | None:
    """The next event that needs no command. Apply it and ask again: one may lead to another."""
    if state.deadline is None:
        return None
    if now >= state.deadline:
        return _end(state, None, now)
    if running := state.running_round:
        return _due_in_round(state, running, now)
    if state.rounds and len(state.rounds) == state.last_round:
        return _end(state, None, now)
    return None


def require_organiser(state: Tournament, player: str | None) -> None:
    if player != state.created.organiser:
        raise Refusal.of("organiser_only")


def _require_room(state: Tournament, event: events.Entered) -> None:
    """Those who have left free their places, but each stays in the log and perhaps the table."""
    active = state.active
    if len(active) >= ENTRANTS:
        raise Refusal.of("tournament_full", limit=ENTRANTS)
    if event.player not in state.entrants and len(state.entrants) >= 2 * ENTRANTS:
        raise Refusal.of("too_many_tournament_changes")
    if event.level and sum(bool(state.entrants[each].level) for each in active) >= TOURNAMENT_BOTS:
        raise Refusal.of("too_many_tournament_bots", limit=TOURNAMENT_BOTS)


def _due_in_round(state: Tournament, running: Round, now: int) -> Event | None:
    seq, unfinished = state.seq + 1, False
    for index, group in enumerate(running.groups):
        if group.done:
            continue
        unfinished = True
        if group.racing:
            continue
        if state.knockout and (decided := decision(state, group)):
            return events.MatchDecided(seq, now, index, *decided)
        if not state.paused:
            return events.RaceAdded(seq, now, index)
    return None if unfinished else events.RoundEnded(seq, now, running.number)


def _for_server(state: Tournament, command: commands.ServerCommand, now: int) -> Event | None:
    if isinstance(command, commands.Bar):
        return _remove(state, command.player, None, now)
    if isinstance(command, commands.Close):
        return _end(state, MODERATOR, now)
    running = state.running_round
    if running is None or command.number not in running.group_of:
        return None
    group = running.groups[running.group_of[command.number]]
    fixture = group.fixtures[-1]
    if fixture.number != command.number or fixture.outcome:
        return None
    if isinstance(command, commands.NoteOpened):
        opened = events.RaceOpened(state.seq + 1, now, command.number, command.race)
        return None if fixture.race else opened
    replays = sum(each.again for each in group.fixtures)
    again = command.outage and not command.outcome.runs and replays < MOST_REPLAYS
    ended = events.RaceEnded(state.seq + 1, now, command.number, command.outcome, again)
    return ended if fixture.race == command.race else None


def _for_organiser(state: Tournament, command: commands.OrganiserCommand, now: int) -> Event | None:
    seq, by = state.seq + 1, state.created.organiser
    match command:
        case commands.StartRound() if command.round <= len(state.rounds):
            return None
        case commands.End():
            return None if state.over else _end(state, by, now)
    _require_not_over(state)
    match command:
        case commands.StartRound():
            return _start(state, command, by, now)
        case commands.AddBot() if command.player in state.entrants:
            raise Refusal.of("bot_seated")
        case commands.AddBot():
            return _enter(state, command.player, True, command.level, now)
        case commands.Remove():
            return _remove(state, command.player, by, now)
        case commands.Pause() if command.paused != state.paused:
            return events.Paused(seq, now, command.paused)
        case commands.PlanRound():
            return _plan(state, command, now)
        case commands.VoidRound() if command.round < len(state.rounds):
            raise Refusal.of("round_built_upon", round=len(state.rounds))
        case commands.VoidRound() if command.round == len(state.rounds) > 0:
            return events.RoundVoided(seq, now, command.round)
    return None


def _enter(state: Tournament, player: str, bot: bool, level: str | None, now: int) -> Event | None:
    status = state.status_of(player) if player in state.entrants else None
    if status == "in":
        return None
    if status == "removed":
        raise Refusal.of("removed_by_organiser")
    _require_not_over(state)
    if state.seeds and player not in state.seeds:
        raise Refusal.of("bracket_drawn")
    running = state.running_round
    if status is None and running and running.number == state.last_round:
        raise Refusal.of("last_round_begun")
    return events.Entered(state.seq + 1, now, player, bot, level)


def _remove(state: Tournament, player: str, by: str | None, now: int) -> events.Removed | None:
    entrant = state.entrants.get(player)
    return (
        events.Removed(state.seq + 1, now, player, by) if entrant and not entrant.removed else None
    )


def _plan(state: Tournament, command: commands.PlanRound, now: int) -> events.RoundPlanned | None:
    if command.round <= len(state.rounds):
        raise Refusal.of("round_begun", round=command.round)
    last = ROUNDS if state.knockout else min(len(state.plans) + 1, ROUNDS)
    if command.round > last:
        raise Refusal.of("no_such_round", last=last)
    if state.plans.get(command.round) == command.plan:
        return None
    return events.RoundPlanned(state.seq + 1, now, command.round, command.plan)


def _start_on_time(state: Tournament, command: commands.StartRound, now: int) -> Event | None:
    at = state.next_round_at
    if at is None or now < at or command.round != len(state.rounds) + 1:
        return None
    return _round(state, command, None, now) or _end(state, None, now)


def _start(state: Tournament, command: commands.StartRound, by: str, now: int) -> Event:
    if state.running_round:
        raise Refusal.of("round_running", round=len(state.rounds))
    if command.round != len(state.rounds) + 1:
        raise Refusal.of("round_not_next", round=len(state.rounds) + 1)
    if state.paused:
        raise Refusal.of("tournament_paused")
    if started := _round(state, command, by, now):
        return started
    raise Refusal.of("too_few_entrants", entrants=len(state.active))


def _round(
    state: Tournament, command: commands.StartRound, by: str | None, now: int
) -> events.RoundStarted | None:
    rated = filter(command.ratings.__contains__, state.active)
    seeding = state.knockout and not state.rounds
    ratings = {player: command.ratings[player] for player in rated} if seeding else {}
    groups = next_groups(state, ratings)
    return (
        events.RoundStarted(state.seq + 1, now, command.round, by, groups, ratings)
        if groups
        else None
    )


def _end(state: Tournament, by: str | None, now: int) -> events.Finished | events.Cancelled:
    played = replace(state, rounds=tuple(each for each in state.rounds if each.ended))
    if not played.rounds:
        return events.Cancelled(state.seq + 1, now, by)
    return events.Finished(state.seq + 1, now, placings(played), by)


def _require_not_over(state: Tournament) -> None:
    if state.over:
        raise Refusal.of("tournament_over")
