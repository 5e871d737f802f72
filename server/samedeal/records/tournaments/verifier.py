"""The verdict on a tournament's record.

Each race is judged as it is read, and only a summary is kept. So the file may be of any size, and
its keys in any order.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import ENTRANTS, RECORD_BYTES, TOURNAMENT_EVENTS
from samedeal.protocol.records import Fault, TournamentFacts, TournamentFault, TournamentVerdict
from samedeal.race.events import Joined
from samedeal.race.versions import NeedsNewerVersion
from samedeal.records.faults import Impossible
from samedeal.records.reader import brief, read_as
from samedeal.records.record import FORMAT as RACE_FORMAT
from samedeal.records.signatures import signed_bytes
from samedeal.records.streaming import read_object
from samedeal.records.tournaments.faults import Unsound, race_name
from samedeal.records.tournaments.judge import judge_tournament
from samedeal.records.tournaments.races import Played, played
from samedeal.records.tournaments.record import FORMAT, counted_races, digest, people_in
from samedeal.records.verifier import Envelope, check_signature, judge_record, read_events
from samedeal.rules.errors import quoted
from samedeal.tournament.events import FORMAT_VERSION, Event
from samedeal.tournament.state import Tournament
from samedeal.tournament.views import parts_of

# No server goes beyond these, and judging a longer log could take hours.
_MOST_EVENTS, _MOST_PEOPLE = 2 * TOURNAMENT_EVENTS, 2 * ENTRANTS + 1

_NAMES_THE_FORMAT = re.compile(rb'"format"\s*:\s*"samedeal-tournament')
_LISTS_RACES = re.compile(rb'"races"\s*:\s*\[')


class TournamentFinding(Struct, frozen=True):
    verdict: TournamentVerdict
    tournament_id: str


class _Envelope(Struct):
    """The least that a record has. A file without it is unreadable, and not invalid."""

    tournament: str
    events: list[Any]
    races: list[Any]
    players: dict[str, str] = {}


class _Entry(Struct, frozen=True):
    """What is kept of an entry of `races`. `unknown` names a version that we do not know."""

    id: str
    digest: str
    signer: str | None
    bad_signature: Fault | None
    race: Played | Fault
    unknown: str | None


def is_tournament(start: bytes) -> bool:
    """`start` is a whole file, or more than `RECORD_BYTES` of it, which may lack the `format`."""
    narrow = start.replace(b"\0", b"")  # UTF-16 and UTF-32 have zeros between these letters.
    long = len(start) > RECORD_BYTES
    return bool(_NAMES_THE_FORMAT.search(narrow) or (long and _LISTS_RACES.search(narrow)))


def examine_tournament(chunks: Iterable[bytes], keys: Collection[str] = ()) -> TournamentFinding:
    """Check a file. With `keys`, in lower case, it must be signed by one of them."""
    document, entries = _read(chunks)
    if not isinstance(document.get("format"), str):
        raise Refusal.of("not_a_record", format=FORMAT)
    if document["format"] != FORMAT:
        raise Refusal.of("unknown_format", found=quoted(document["format"]), known=FORMAT)
    record = read_as(document, _Envelope, "a tournament's record")
    signed = signed_bytes(document | {"races": [entry.digest for entry in entries]})
    signer, bad = check_signature(document.get("signature"), signed, keys)
    fault = TournamentFault(bad.code, bad.message, None) if bad else None
    if unknown := _unknown_version(record, entries):
        # Under rules that we do not know, a broken signature is still a broken signature.
        if fault is None:
            raise Refusal.of("unknown_version", unknown=unknown)
    else:
        try:
            state = _judge_whole(record, entries)
            _check_signatures(state, entries, signer)
        except Unsound as unsound:
            fault = unsound.fault
    if fault:
        return TournamentFinding(
            TournamentVerdict(False, signer, None, fault, None), record.tournament
        )
    return TournamentFinding(_valid(record, state, signer), record.tournament)


def _read(chunks: Iterable[bytes]) -> tuple[dict[str, Any], list[_Entry]]:
    entries: list[_Entry] = []
    kept_bytes = 0

    def take(document: object) -> None:
        nonlocal kept_bytes
        entries.append(_examine_entry(document))
        kept_bytes += len(msgspec.json.encode(entries[-1]))
        if kept_bytes > RECORD_BYTES or len(entries) > _MOST_EVENTS:
            raise Refusal.of("tournament_too_large", what="races")

    return read_object(chunks, "races", take), entries


def _examine_entry(document: Any) -> _Entry:
    fields = document if isinstance(document, dict) else {}
    signed, unknown = signed_bytes(fields), None
    race: Played | Fault
    try:
        race = _judge_entry(fields)
    except Impossible as impossible:
        race = impossible.fault
    except NeedsNewerVersion as newer:
        race, unknown = Fault("unknown_version", newer.message, None), newer.unknown
    except Refusal as refusal:
        race = Fault("malformed_race", refusal.message, None)
    signer, bad_signature = check_signature(fields.get("signature"), signed, ())
    race_id = brief(str(fields.get("race", "")))
    return _Entry(race_id, digest(signed), signer, bad_signature, race, unknown)


def _judge_entry(document: dict[str, Any]) -> Played:
    found = document.get("format")
    if found not in (RACE_FORMAT, None):
        raise NeedsNewerVersion(f"the format {quoted(str(found))}")
    record = read_as(document, Envelope, "a race's record")
    race = judge_record(record, "finished" if found else "cancelled")
    joins = [each for each in record.events if each["type"] == "joined"]
    return played(race, msgspec.convert(joins, list[Joined]))


def _unknown_version(record: _Envelope, entries: Sequence[_Entry]) -> str | None:
    first = record.events[0] if record.events else None
    version = first.get("format_version") if isinstance(first, dict) else None
    if type(version) is int and version != FORMAT_VERSION:
        return f"format_version {version!s:.20} of tournaments"
    return next((entry.unknown for entry in entries if entry.unknown), None)


def _judge_whole(record: _Envelope, entries: Sequence[_Entry]) -> Tournament:
    log, malformed = _readable_events(record.events)
    if len(log) > _MOST_EVENTS or len(people_in(log)) > _MOST_PEOPLE:
        raise Refusal.of("tournament_too_large", what="events or entrants")
    if malformed and not log:
        raise malformed
    races = {entry.id: entry.race for entry in reversed(entries)}
    try:
        state = judge_tournament(record.tournament, log, races, record.players)
    except Unsound as unsound:
        # The part of the log that cannot be read may have voided that race's round.
        raise malformed if malformed and unsound.fault.code == "missing_race" else unsound from None
    if malformed:
        raise malformed
    if state.status != "finished":
        raise Unsound(
            "incomplete", "The log ends before the tournament has finished.", len(log) + 1
        )
    _check_list(state, [entry.id for entry in entries], list(counted_races(log).values()))
    return state


def _readable_events(entries: list[Any]) -> tuple[list[Event], Unsound | None]:
    """The events before the first malformed one, and its fault."""
    log: list[Event] = []
    try:
        log.extend(read_events(entries, Event))
    except Impossible as impossible:
        return log, Unsound(impossible.fault.code, impossible.fault.message, impossible.fault.seq)
    return log, None


def _check_list(state: Tournament, listed: Sequence[str], counted: Sequence[str]) -> None:
    """None of the races that count is missing by now."""
    wanted = set(counted)
    for race_id, times in Counter(listed).items():
        if race_id not in wanted:
            problem = "It is in the record, but is not one of the races that count."
            raise _race_fault(state, race_id, "extra_race", problem)
        if times > 1:
            raise _race_fault(state, race_id, "extra_race", f"It is in the record {times} times.")
    for one, other in zip(listed, counted, strict=True):
        if one != other:
            problem = f"It is out of order: {race_name(other)} belongs in its place."
            raise _race_fault(state, one, "wrong_order", problem)


def _check_signatures(state: Tournament, entries: Sequence[_Entry], signer: str | None) -> None:
    """A race's own signature tells which race was changed, where the change breaks no rule."""
    for entry in entries:
        if fault := entry.bad_signature:
            raise _race_fault(state, entry.id, fault.code, fault.message)
        if signer and entry.signer != signer:
            problem = "It is not signed by the key that signed the tournament."
            raise _race_fault(state, entry.id, "wrong_signature", problem)


def _race_fault(state: Tournament, race_id: str, code: str, problem: str) -> Unsound:
    numbers = (
        each.number
        for each in (*state.rounds, *state.void)
        if any(fixture.race == race_id for group in each.groups for fixture in group.fixtures)
    )
    number = next(numbers, None)
    where = f"Round {number}, {race_name(race_id)}" if number else f"The {race_name(race_id)}"
    return Unsound(code, f"{where}: {problem}", None, number, race_id)


def _valid(record: _Envelope, state: Tournament, signer: str | None) -> TournamentVerdict:
    parts = parts_of(record.tournament, state, defaultdict(str, record.players))
    facts = TournamentFacts(
        id=record.tournament,
        name=state.rules.name,
        format=state.rules.format,
        created_at=state.created.at,
        commitment=parts.summary.commitment,
        rounds=len(state.rounds),
        races=sum(race.status != "void" for race in parts.races),
        known_deals=[each.round for each in parts.summary.rounds if each.known_deal],
        void_rounds=len(state.void),
        ended_early=state.ended_early,
    )
    return TournamentVerdict(True, signer, parts.standings, None, facts)
