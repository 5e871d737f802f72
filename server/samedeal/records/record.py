"""The file that a finished race is exported as."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from samedeal.protocol.records import Signature
from samedeal.race.events import Event, Joined
from samedeal.records.signatures import sign

FORMAT = "samedeal-record/1"


class Record(Struct, frozen=True):
    """A race's whole log. `players` has each player's name, by id, as it was at export.

    Every export is signed, and the signature covers unknown fields too.
    """

    format: str
    race: str
    players: Mapping[str, str]
    events: Sequence[Event]
    signature: Signature | UnsetType = UNSET


def players_in(events: Iterable[Event]) -> set[str]:
    """Everybody who took a seat, whether or not they stayed for the start."""
    return {event.player for event in events if isinstance(event, Joined)}


def export(race_id: str, events: Sequence[Event], names: Mapping[str, str], secret: bytes) -> bytes:
    """The signed record, as JSON. The same log, names and key always give the same bytes."""
    players = {player: names[player] for player in sorted(players_in(events))}
    record = Record(FORMAT, race_id, players, events)
    return msgspec.json.encode(replace(record, signature=sign(msgspec.to_builtins(record), secret)))
