"""The verdict on a record."""

import gc
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import Fault, MoveList, MovesVerdict, Signature, Verdict
from samedeal.race.events import Event
from samedeal.race.state import Race
from samedeal.race.versions import NeedsNewerVersion, require_known_versions
from samedeal.race.views import named_standings
from samedeal.records.fast_forward import was_hurried
from samedeal.records.faults import Impossible
from samedeal.records.judge import judge
from samedeal.records.merits import merits_of
from samedeal.records.move_lists import score_moves
from samedeal.records.reader import brief, read_as, read_json, read_text
from samedeal.records.record import FORMAT
from samedeal.records.signatures import matches, signed_bytes
from samedeal.rules.errors import quoted


class Finding(Struct, frozen=True):
    """A verdict, and the race that it is about, which is None unless the record is valid."""

    verdict: Verdict
    race_id: str
    race: Race | None


class Envelope(Struct):
    """The least that a record has. A file without it is unreadable, and not invalid."""

    race: str
    events: list[Any]
    players: dict[str, str] = {}


def verify(data: bytes, merits: bool = False) -> Verdict | MovesVerdict:
    """The verdict on a file that holds a record or a `MoveList`."""
    document = read_json(read_text(data))
    if is_move_list(document):
        return score_moves(read_as(document, MoveList, "a list of moves"))
    finding = examine(document)
    if merits and finding.race:
        return replace(finding.verdict, merits=merits_of(finding.race))
    return finding.verdict


def is_move_list(document: object) -> bool:
    if not isinstance(document, dict):
        return False
    return "format" not in document and not document.keys().isdisjoint(("moves", "seed", "deck"))


def examine(document: object, keys: Collection[str] = ()) -> Finding:
    """Check a parsed record. With `keys`, in lower case, it must be signed by one of them."""
    if not isinstance(document, dict) or not isinstance(document.get("format"), str):
        raise Refusal.of("not_a_record", format=FORMAT)
    if document["format"] != FORMAT:
        found = quoted(document["format"])
        raise Refusal.of("unknown_format", found=found, known=FORMAT)
    record = read_as(document, Envelope, "a record")
    signer, fault = check_signature(document.get("signature"), signed_bytes(document), keys)
    try:
        race = judge_record(record, "finished")
    except Impossible as impossible:
        fault = impossible.fault
    except NeedsNewerVersion as newer:
        # Under rules that we do not know, a broken signature is still a broken signature.
        if fault is None:
            raise Refusal.of("unknown_version", unknown=newer.unknown) from None
    if fault is not None:
        return Finding(Verdict(False, signer, None, fault), record.race, None)
    standings = named_standings(race, defaultdict(str, record.players))
    hurried = tuple(number for number in race.seats if was_hurried(race, number))
    return Finding(Verdict(True, signer, standings, None, hurried), record.race, race)


def check_signature(
    claimed: object, signed: bytes, keys: Collection[str]
) -> tuple[str | None, Fault | None]:
    """The key that has signed these bytes, and what is wrong with the signature."""
    if claimed is None:
        return None, Fault("unsigned", "The record is not signed.", None) if keys else None
    try:
        signature = msgspec.convert(claimed, Signature)
    except msgspec.ValidationError:
        message = "A signature is a key of 64 hex digits and a value of 128."
        return None, Fault("wrong_signature", message, None)
    if not matches(signature, signed):
        message = "The signature does not match: the record was changed after it was signed."
        return None, Fault("wrong_signature", message, None)
    signer = signature.key.lower()
    if keys and signer not in keys:
        return signer, Fault("wrong_signer", "The record is signed by another key.", None)
    return signer, None


def judge_record(record: Envelope, ending: Literal["finished", "cancelled"]) -> Race:
    """Raises `Impossible` or `NeedsNewerVersion`."""
    entries = record.events
    if entries and isinstance(entries[0], dict):
        require_known_versions(entries[0])
    with _collector_paused():
        race = judge(read_events(entries, Event), record.players)
    if race.status != ending:
        end = "has finished" if ending == "finished" else "is cancelled"
        raise Impossible("incomplete", f"The log ends before the race {end}.", race.seq + 1)
    return race


def read_events(entries: list[Any], kind: Any) -> Iterable[Any]:
    """Events of this union of types. A malformed one raises `Impossible` when its turn comes."""
    try:
        return msgspec.convert(entries, list[kind])
    except msgspec.ValidationError:
        return _events_one_by_one(entries, kind)


def _events_one_by_one(entries: list[Any], kind: Any) -> Iterator[Any]:
    """Slower, but a malformed event does not hide an earlier fault."""
    decode = msgspec.json.Decoder(kind).decode
    for seq, entry in enumerate(entries, 1):
        try:
            yield decode(msgspec.json.encode(entry))
        except msgspec.ValidationError as error:
            message = f"The entry is damaged: no server writes one like it ({brief(str(error))})."
            raise Impossible("malformed_event", message, seq) from None


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A race has no reference cycles, and the collector's search for them slows a long replay."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
