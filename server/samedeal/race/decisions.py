"""Which event a command leads to, and which events the clock brings about."""

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import COMMANDS_A_SEAT, HOST_EVENTS, LOBBY_EVENTS
from samedeal.protocol.to_server import Here, Leave, Numbered, Ready, Start
from samedeal.race import host, lobby, play
from samedeal.race.commands import (
    CallOff,
    Close,
    Command,
    Evict,
    Extend,
    Hint,
    HostCommand,
    Interrupt,
    Join,
    Lagged,
    StandIn,
)
from samedeal.race.events import (
    MODERATOR,
    Cancelled,
    Dismissed,
    Event,
    Finished,
    HostEvent,
    Interrupted,
    Joined,
    Moved,
    Started,
    Stopped,
    TimedOut,
    Undone,
)
from samedeal.race.standings import standings
from samedeal.race.state import Race


def decide(race: Race, player: str | None, command: Command, now: int) -> Event | None:
    """The command's event, or None if it would change nothing. Raises `Refusal`.

    The caller has applied all that is `due`, and `now` is not before the last event.
    """
    if isinstance(command, Numbered):
        return play.numbered(race, _seat(race, player), command, now)
    if isinstance(command, Lagged):
        return play.numbered(race, _seat(race, player), command.command, now, command.round_trip_ms)
    match command:
        case Hint():
            return play.hint(race, _seat(race, player), now)
        case Ready():
            return lobby.ready(race, _seat(race, player), now)
        case Here():
            return host.dismiss_warning(race, _seat(race, player), now)
        case Interrupt():
            return _interrupt(race, command, now)
        case StandIn():
            return host.stand_in(race, command, now)
        case Extend():
            return host.extend(race, now)
        case CallOff():
            return _call_off(race, now)
        case Close():
            return _close(race, now)
    if player is None:
        raise Refusal.of("not_seated")
    return _decide_for_player(race, player, command, now)


def _decide_for_player(
    race: Race, player: str, command: Join | Leave | Evict | Start | HostCommand, now: int
) -> Event | None:
    match command:
        case Join():
            return lobby.join(race, player, command, now)
        case Leave():
            return lobby.leave(race, player, now)
        case Evict():
            return _evict(race, player, now)
        case Start():
            return lobby.start_early(race, player, now)
    return host.decide_for_host(race, player, command, now)


def decide_within_limits(
    race: Race, player: str | None, command: Command, now: int
) -> Event | None:
    """For live races. The limits are not the ruleset's, so verifiers ignore them."""
    event = decide(race, player, command, now)
    if isinstance(event, (Moved, Undone)) and event.n > COMMANDS_A_SEAT:
        raise Refusal.of("too_many_moves", limit=COMMANDS_A_SEAT)
    if type(event) is Joined and event.seq > LOBBY_EVENTS:
        raise Refusal.of("too_many_joins")
    if race.host and player and isinstance(event, HostEvent) and type(event) is not Dismissed:
        # A stand-in cannot use up what the owner needs to put things right.
        limit = HOST_EVENTS if player == race.host.owner else HOST_EVENTS // 2
        if race.host_events >= limit:
            raise Refusal.of("too_many_host_changes", limit=limit)
    return event


def due(race: Race, now: int) -> Event | None:
    """The next event that needs no command. Apply it and ask again: one may lead to another."""
    match race.status:
        case "racing":
            if (not race.still_racing or now >= race.ends_at) and (end := _time_up(race, now)):
                return end
            if race.host and race.host.warned:
                return host.end_idle_run(race, race.host, now)
        case "countdown" if now >= race.starts_at:
            return Started(race.seq + 1, now)
        case "waiting":
            return lobby.due(race, now)
    return None


def _time_up(race: Race, now: int) -> Finished | TimedOut | None:
    ended = [number for number, end in race.seat_ends.items() if now >= end]
    if len(ended) == race.still_racing:
        return Finished(race.seq + 1, now, standings(race))
    return TimedOut(race.seq + 1, now, ended[0]) if ended else None


def _interrupt(race: Race, command: Interrupt, now: int) -> Interrupted | None:
    """Only the parts of the outages that fell in the playing time are logged, none twice."""
    if race.status != "racing" or race.interrupted:
        return None
    if race.created.format_version == 1:
        return Interrupted(race.seq + 1, now) if race.rated else None
    outages, earliest, latest = [], race.starts_at, min(race.last_moment, now)
    for start, end in sorted(command.outages):
        if max(start, earliest) < min(end, latest):
            outages.append((max(start, earliest), min(end, latest)))
            earliest = end
    return Interrupted(race.seq + 1, now, tuple(outages)) if outages else None


def _call_off(race: Race, now: int) -> Cancelled | None:
    assignment = race.created.assignment
    if assignment is None or race.over:
        return None
    return Cancelled(race.seq + 1, now, None, by=assignment.tournament)


def _close(race: Race, now: int) -> Cancelled | None:
    if race.status == "cancelled":
        return None
    if race.over:
        raise Refusal.of("race_over")
    if race.created.assignment:
        raise Refusal.of("race_of_tournament")
    if any(seat.status == "won" for seat in race.seats.values()):
        raise Refusal.of("race_has_winner")
    # A cancelled run is replaced, which would be a second try at a deal that its player has seen.
    if race.dealt_out and race.created.embargo_until:
        raise Refusal.of("only_try_begun")
    return Cancelled(race.seq + 1, now, None, by=MODERATOR)


def _evict(race: Race, player: str, now: int) -> Event | None:
    """Nobody can be taken out during the countdown, so the caller asks again after the start."""
    if race.status == "waiting":
        return lobby.leave(race, player, now)
    number = race.seat_of.get(player)
    if number is None or race.seats[number].status != "racing":
        return None
    return Stopped(race.seq + 1, now, number, race.seats[number].commands + 1)


def _seat(race: Race, player: str | None) -> int:
    if player is None or player not in race.seat_of:
        raise Refusal.of("not_seated")
    return race.seat_of[player]
