"""The command that an event of a log claims to have come from."""

from typing import TypeAlias

from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import (
    Finish,
    Here,
    Leave,
    Numbered,
    Play,
    Ready,
    Start,
    Stop,
    Undo,
)
from samedeal.race import commands, events
from samedeal.race.commands import Command, Lagged
from samedeal.race.events import Event
from samedeal.race.state import Race

# Who asked, or None for the server, and for what.
Cause: TypeAlias = tuple[str | None, Command]


def cause_of(race: Race, event: Event) -> Cause | None:
    """None for the events that only the clock brings about. Raises `Refusal` for an empty seat."""
    if type(event) is events.Moved:  # Most events are moves, and `match` is slow.
        return _player(race, event.seat), _credited(Play(event.n, event.move), event.lag_ms)
    if isinstance(event, events.Cancelled) and event.by == events.MODERATOR:
        return None, commands.Close()
    if isinstance(event, events.Cancelled) and event.by and race.created.assignment:
        return None, commands.CallOff()
    return _by_a_racer(race, event) or _by_the_host(event) or _by_the_server(race, event)


def _by_a_racer(race: Race, event: Event) -> Cause | None:
    match event:
        case events.Undone():
            return _player(race, event.seat), _credited(Undo(event.n), event.lag_ms)
        case events.SentHome():
            return _player(race, event.seat), _credited(Finish(event.n), event.lag_ms)
        case events.Stopped():
            return _player(race, event.seat), _credited(Stop(event.n), event.lag_ms)
        case events.Joined():
            return event.player, commands.Join(event.bot, event.level)
        case events.Left() | events.Cancelled() if event.seat is not None:
            return _player(race, event.seat), Leave()
        case events.Declined() if event.seat in race.lobby.held:
            return race.lobby.held[event.seat], Leave()
        case events.Readied():
            return _player(race, event.seat), Ready()
        case events.Countdown() if event.by is not None:
            return event.by, Start()
        case events.Hinted():
            return _player(race, event.seat), commands.Hint()
        case events.Dismissed():
            return _player(race, event.seat), Here()
    return None


def _by_the_host(event: Event) -> Cause | None:
    match event:
        case events.Removed() | events.Warned():
            return event.by, commands.Remove(event.seat)
        case events.Opened(seats=[seat]) if event.by is not None:
            return event.by, commands.Remove(seat)
        case events.Readmitted():
            return event.by, commands.Readmit(event.player)
        case events.Locked():
            return event.by, commands.Lock(event.locked)
        case events.Resized():
            return event.by, commands.Resize(event.seats)
        case events.HostChanged() if event.by is not None:
            return event.by, commands.HandOn(event.player)
        case events.Cancelled() if event.by is not None:
            return event.by, commands.Cancel(event.replaced_by)
    return None


def _by_the_server(race: Race, event: Event) -> Cause | None:
    match event:
        case events.Interrupted():
            return None, commands.Interrupt(event.outages)
        case events.Extended():
            return None, commands.Extend()
        case events.HostChanged() if race.host:
            return None, commands.StandIn(event.player, instead_of=race.host.player)
    return None


def _credited(command: Numbered, lag_ms: int) -> Command:
    """The round trip is the server's word. Deciding again checks a credit's other bounds."""
    return Lagged(command, lag_ms) if lag_ms else command


def _player(race: Race, number: int) -> str:
    if number not in race.seats:
        raise Refusal.of("no_such_seat")
    return race.seats[number].player
