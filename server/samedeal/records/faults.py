"""Saying what is wrong with an event."""

import msgspec
from msgspec import Struct

from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import Fault
from samedeal.race.events import Cancelled, Countdown, Event, Finished, Moved, Started
from samedeal.records.reading import SAFE_INTEGER, brief
from samedeal.rules.errors import quoted

_WHY_DUE = {
    Countdown: "Every seat was ready, so the countdown",
    Started: "The countdown had run out, so the start",
    Finished: "Every run had ended or time was up, so the finish",
    Cancelled: "Nobody had started the race in time, so its cancellation",
}


class Impossible(Exception):
    """The first event of a log that cannot have happened."""

    def __init__(self, code: str, message: str, seq: int) -> None:
        super().__init__(code, message, seq)
        self.fault = Fault(code, message, seq)


def out_of_order(event: Event, seq: int, earliest: int) -> Impossible:
    if event.seq != seq:
        message = f"It is numbered {_shown(event.seq)}: an event is missing, repeated or moved."
        return Impossible("wrong_seq", message, seq)
    return Impossible("wrong_time", f"Time runs back by {_shown(earliest - event.at)} ms.", seq)


def refused(event: Event, refusal: Refusal) -> Impossible:
    message = f"{_attempt(event)} was not allowed. {brief(refusal.message)}"
    return Impossible(refusal.code, message, event.seq)


def overdue(event: Event, due: Event) -> Impossible:
    if type(due) is type(event):
        return unexpected(event, due)
    message = f"{_attempt(event)} came too late. {_WHY_DUE[type(due)]} had to come first."
    return Impossible("wrong_event", message, event.seq)


def unexpected(event: Event, expected: Event | None) -> Impossible:
    if type(expected) is not type(event):
        return Impossible("wrong_event", f"{_attempt(event)} cannot happen here.", event.seq)
    code = "wrong_standings" if isinstance(event, Finished) else "wrong_event"
    return Impossible(code, _difference(event, expected, _tag(event)), event.seq)


def _difference(recorded: object, expected: object, path: str) -> str:
    """Names the first value in which two unequal events differ."""
    parts: list[tuple[object, object, str]] = []
    if isinstance(recorded, Struct):
        fields = recorded.__struct_fields__
        parts = [(getattr(recorded, f), getattr(expected, f), f"{path}.{f}") for f in fields]
    elif isinstance(recorded, tuple) and isinstance(expected, tuple):
        if len(recorded) != len(expected):
            return f"{path} lists {len(recorded)}, but the rules give {len(expected)}."
        parts = [(recorded[i], expected[i], f"{path}[{i}]") for i in range(len(recorded))]
    for part in parts:
        if part[0] != part[1]:
            return _difference(*part)
    return f"{path} is {_shown(recorded)}, but the rules give {_shown(expected)}."


def _attempt(event: Event) -> str:
    what = f"move {quoted(event.move)}" if isinstance(event, Moved) else f"{_tag(event)} event"
    seat = getattr(event, "seat", None)
    return f"The {what}" if seat is None else f"The {what} of seat {_shown(seat)}"


def _shown(value: object) -> str:
    if isinstance(value, int) and abs(value) > SAFE_INTEGER:
        return "over 2^53" if value > 0 else "under -2^53"
    return quoted(value) if isinstance(value, str) else brief(msgspec.json.encode(value).decode())


def _tag(event: Event) -> str:
    return str(event.__struct_config__.tag)
