"""The file that a finished tournament is exported as. It is written one race at a time."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from samedeal.protocol.records import Signature
from samedeal.race.events import Event as RaceEvent
from samedeal.race.events import Finished as RaceFinished
from samedeal.records.canonical import canonical
from samedeal.records.record import FORMAT as RACE_FORMAT
from samedeal.records.record import players_in
from samedeal.records.signatures import sign, sign_bytes
from samedeal.tournament import events
from samedeal.tournament.events import Event

FORMAT = "samedeal-tournament/1"


class RaceEntry(Struct, frozen=True, kw_only=True):
    """A finished race's record. Without a `format`, it is the log of a race that was cancelled."""

    format: str | UnsetType = UNSET
    race: str
    players: Mapping[str, str]
    events: Sequence[RaceEvent]
    signature: Signature | UnsetType = UNSET


class TournamentRecord(Struct, frozen=True):
    """A tournament's whole log, and the races that count, in the order in which they opened.

    The signature covers the rest, with each race replaced by the hex SHA-256 of the bytes that its
    own signature covers.
    """

    format: str
    tournament: str
    players: Mapping[str, str]
    events: Sequence[Event]
    races: Sequence[RaceEntry]
    signature: Signature | UnsetType = UNSET


def counted_races(log: Iterable[Event]) -> dict[int, str]:
    """The id of each race outside void rounds, by its number. The log need not be sound."""
    rounds: list[dict[int, str]] = []
    running = False
    for event in log:
        match event:
            case events.RoundStarted():
                rounds.append({})
                running = True
            case events.RaceOpened() if rounds:
                rounds[-1][event.number] = event.race
            case events.RoundEnded():
                running = False
            case events.RoundVoided() | events.Finished() | events.Cancelled():
                if running or isinstance(event, events.RoundVoided):
                    del rounds[-1:]
                running = False
    return {number: race for each in rounds for number, race in each.items()}


def people_in(log: Sequence[Event]) -> set[str]:
    """The organiser, and everybody who ever entered."""
    organisers = {event.organiser for event in log if isinstance(event, events.Created)}
    return organisers | {event.player for event in log if isinstance(event, events.Entered)}


def digest(signed: bytes) -> str:
    return sha256(signed).hexdigest()


def write_start(tournament_id: str, log: Sequence[Event], names: Mapping[str, str]) -> bytes:
    """The file up to its first race. The races follow, with commas between them."""
    return msgspec.json.encode(_without_races(tournament_id, log, names)).removesuffix(b"]}")


def write_race(
    race_id: str, log: Sequence[RaceEvent], names: Mapping[str, str], secret: bytes
) -> tuple[bytes, str]:
    """A race's entry and its digest. A finished race's is its record, byte for byte."""
    entry = RaceEntry(
        format=RACE_FORMAT if isinstance(log[-1], RaceFinished) else UNSET,
        race=race_id,
        players={player: names[player] for player in sorted(players_in(log))},
        events=log,
    )
    signed = canonical(msgspec.to_builtins(entry))
    return msgspec.json.encode(replace(entry, signature=sign_bytes(signed, secret))), digest(signed)


def write_end(
    tournament_id: str,
    log: Sequence[Event],
    names: Mapping[str, str],
    digests: Sequence[str],
    secret: bytes,
) -> bytes:
    """The file after its last race."""
    content = msgspec.to_builtins(_without_races(tournament_id, log, names))
    signature = sign(content | {"races": list(digests)}, secret)
    return b'],"signature":%b}' % msgspec.json.encode(signature)


def _without_races(
    tournament_id: str, log: Sequence[Event], names: Mapping[str, str]
) -> TournamentRecord:
    players = {player: names[player] for player in sorted(people_in(log))}
    return TournamentRecord(FORMAT, tournament_id, players, log, ())
