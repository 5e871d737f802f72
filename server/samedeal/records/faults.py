"""The messages that say what is wrong with an event of a log."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import checked_name
from samedeal.protocol.records import Fault
from samedeal.race import events
from samedeal.race.events import Event, Finished
from samedeal.race.state import Race
from samedeal.records.reader import SAFE_INTEGER, brief
from samedeal.rules.errors import quoted
from samedeal.tournament.events import Event as TournamentEvent

_DAY_MS = 86_400_000

_WHAT_HAPPENED: dict[type, str] = {
    events.Created: "The race's creation",
    events.Dealt: "The deal",
    events.Joined: "Joining",
    events.Left: "Leaving",
    events.Readied: "Getting ready",
    events.Countdown: "The countdown",
    events.Started: "The start",
    events.Undone: "The undo",
    events.SentHome: "Sending the rest home",
    events.Stopped: "The stop",
    events.Hinted: "The hint",
    events.Interrupted: "The note of an outage",
    events.Finished: "The end of the race",
    events.Cancelled: "The cancellation",
    events.TimedOut: "Running out of time",
    events.Declined: "Declining",
    events.Opened: "The opening of reserved seats",
    events.Extended: "The lobby's extension",
    events.Removed: "The removal",
    events.Readmitted: "The readmission",
    events.Locked: "The change of the lock",
    events.Resized: "The addition of seats",
    events.HostChanged: "The change of host",
    events.Warned: "The warning",
    events.Dismissed: "The answer to a warning",
    events.IdledOut: "Idling out",
}
_WHY_DUE = {
    events.Countdown: "Every seat was ready, so the countdown",
    events.Started: "The countdown had run out, so the start",
    events.Finished: "Every run had ended or time was up, so the finish",
    events.Cancelled: "Nobody had started the race in time, so its cancellation",
    events.TimedOut: "A racer's time was up, so the end of that run",
    events.Opened: "The reservations had run out, so the opening of those seats",
    events.Dismissed: "A warning had lapsed while the server was away, so its end",
    events.IdledOut: "A warning had gone unanswered, so the end of that run",
}
_FIELD_WORDS = {
    "again": "mark of a replay",
    "by": "starter",
    "decided_by": "deciding rule",
    "dropped": "list of seats left out",
    "home": "count of cards home",
    "lag_ms": "credit for lag",
    "player": "player id",
    "solved": "count of deals solved",
    "start_by": "expiry",
    "starts_at": "start time",
    "status": "outcome",
    "time_ms": "time",
    "until": "end",
}


class Impossible(Exception):
    """The first event of a log that cannot have happened."""

    def __init__(self, code: str, message: str, seq: int) -> None:
        super().__init__(code, message, seq)
        self.fault = Fault(code, message, seq)


def out_of_order(event: Event | TournamentEvent, seq: int, earliest: int) -> Impossible:
    if event.seq != seq:
        message = f"It is numbered {shown(event.seq)}: an event is missing, repeated or moved."
        return Impossible("wrong_seq", message, seq)
    return Impossible("wrong_time", f"Time runs back by {_seconds(earliest - event.at)}.", seq)


class Faults:
    """The faults of an event that follows `race`. `names` has the racers' names by player id."""

    def __init__(self, race: Race, names: Mapping[str, str]) -> None:
        self._race = race
        self._names = names

    def out_of_order(self, event: Event) -> Impossible:
        fault = out_of_order(event, self._race.seq + 1, self._race.at).fault
        message = f"{self._action(event)} is out of order. {fault.message}"
        return Impossible(fault.code, message, self._race.seq + 1)

    def refused(self, event: Event, refusal: Refusal) -> Impossible:
        # In quotes, because a refusal speaks to the racer.
        message = f"{self._action(event)} was not allowed: “{brief(refusal.message)}”"
        return Impossible(refusal.code, message, event.seq)

    def overdue(self, event: Event, due: Event) -> Impossible:
        if type(due) is type(event):
            return self.unexpected(event, due)
        message = f"{self._action(event)} came too late. {_WHY_DUE[type(due)]} had to come first."
        return Impossible("wrong_event", message, event.seq)

    def unexpected(self, event: Event, expected: Event | None) -> Impossible:
        if expected is None or type(expected) is not type(event):
            message = f"{self._action(event)} cannot happen here."
        elif isinstance(event, Finished) and isinstance(expected, Finished):
            return Impossible("wrong_standings", self._wrong_result(event, expected), event.seq)
        else:
            message = f"{self._action(event)} has {difference(event, expected)}."
        return Impossible("wrong_event", message, event.seq)

    def _wrong_result(self, stated: Finished, right: Finished) -> str:
        if len(stated.standings) != len(right.standings):
            listed = len(stated.standings)
            return f"The result lists {listed} of the racers, but {len(right.standings)} raced."
        pairs = zip(stated.standings, right.standings, strict=True)
        one, other = next(pair for pair in pairs if pair[0] != pair[1])
        if one.seat != other.seat:
            wrong, due = self._racer(one.seat), self._racer(other.seat)
            return f"The result puts {wrong} in place {other.place}, but the rules put {due} there."
        return f"The result gives {self._racer(one.seat)} {difference(one, other)}."

    def _action(self, event: Event) -> str:
        """Such as "The move 't1-t3' by Ann (seat 0) at 1:05"."""
        if isinstance(event, events.Moved):
            words = f"The move {quoted(event.move)}"
        else:
            words = _WHAT_HAPPENED[type(event)]
        if isinstance(event, events.Joined):
            words += f" by {self._name(event.player) or 'a player'}"
        elif isinstance(event, events.Countdown) and event.by is not None:
            words += f" called by {self._name(event.by) or 'a player'}"
        elif isinstance(event, events.Removed | events.Warned):
            words += f" of {self._racer(event.seat)}"
        elif (seat := getattr(event, "seat", None)) is not None:
            words += f" by {self._racer(seat)}"
        starts_at = self._race.starts_at
        if 0 <= event.at - starts_at < _DAY_MS:
            minutes, seconds = divmod((event.at - starts_at) // 1000, 60)
            words += f" at {minutes}:{seconds:02}"
        return words

    def _racer(self, number: int) -> str:
        """With the seat, since two racers may share a name."""
        seat = self._race.seats.get(number)
        name = self._name(seat.player) if seat else ""
        return f"{name} (seat {number})" if name else f"seat {shown(number)}"

    def _name(self, player: str) -> str:
        return safe_name(self._names.get(player, ""))


def safe_name(name: str) -> str:
    """A forged record may hold a name that no server accepts, and that one is escaped."""
    try:
        return checked_name(name)
    except Refusal:
        return name and quoted(name)


def difference(stated: Struct, right: Struct, source: str = "the rules give") -> str:
    """The first value in which the two differ, as "the score 15, but the rules give 10"."""
    field = next(f for f in stated.__struct_fields__ if getattr(stated, f) != getattr(right, f))
    show = _seconds if field.endswith("_ms") else shown
    one, other = show(getattr(stated, field)), show(getattr(right, field))
    return f"the {_FIELD_WORDS.get(field, field)} {one}, but {source} {other}"


def _seconds(ms: int) -> str:
    return f"{shown(ms)} ms" if abs(ms) > SAFE_INTEGER else f"{ms / 1000} s"


def shown(value: object) -> str:
    if isinstance(value, int) and abs(value) > SAFE_INTEGER:
        return "over 2^53" if value > 0 else "under -2^53"
    return quoted(value) if isinstance(value, str) else brief(msgspec.json.encode(value).decode())
