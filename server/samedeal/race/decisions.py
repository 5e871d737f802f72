"""Which event a command leads to, and which events the clock brings about."""

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import COMMANDS_A_SEAT, LOBBY_EVENTS
from samedeal.protocol.to_server import Leave, Numbered, Ready, Start
from samedeal.race import lobby, play
from samedeal.race.commands import Command, Evict, Hint, Interrupt, Join, Lagged
from samedeal.race.events import (
    Cancelled,
    Event,
    Finished,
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
        case Interrupt():
            return _interrupt(race, command, now)
    if player is None:
        raise Refusal.of("not_seated")
    match command:
        case Join():
            return lobby.join(race, player, command, now)
        case Leave():
            return lobby.leave(race, player, now)
        case Evict():
            return _evict(race, player, now)
        case Start():
            if player != race.created.creator and player not in race.seat_of:
                raise Refusal.of("not_seated")
            return lobby.start_early(race, player, now)


def decide_within_limits(
    race: Race, player: str | None, command: Command, now: int
) -> Event | None:
    """For live races. The limits are the host's and not the ruleset's, so verifiers ignore them."""
    event = decide(race, player, command, now)
    if isinstance(event, (Moved, Undone)) and event.n > COMMANDS_A_SEAT:
        raise Refusal.of("too_many_moves", limit=COMMANDS_A_SEAT)
    if type(event) is Joined and event.seq > LOBBY_EVENTS:
        raise Refusal.of("too_many_joins")
    return event


def due(race: Race, now: int) -> Event | None:
    """The next event that needs no command. Apply it and ask again: one may lead to another."""
    match race.status:
        case "racing" if not race.still_racing or now >= race.ends_at:
            return _time_up(race, now)
        case "countdown" if now >= race.starts_at:
            return Started(race.seq + 1, now)
        case "waiting" if now >= race.created.start_by:
            return Cancelled(race.seq + 1, now, None)
        case "waiting":
            return lobby.start_when_ready(race, now)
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
