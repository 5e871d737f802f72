"""Any one change to a record, and what the verifier makes of it."""

import json
from contextlib import suppress
from functools import cache, reduce
from operator import getitem

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from samedeal.protocol.errors import Refusal
from samedeal.records.verifier import examine
from tests.records.logs import KEY, eventful

quickly = settings(max_examples=120)
REMOVED = object()

# What an unsigned record is free to say: another value gives another race that could have been.
UNCHECKED = {
    "created": {"start_by", "creator", "known_deal", "tally", "source"},
    "joined": {"bot", "level"},
}
# Without its policy or its rules it is an older record of the same race.
UNCHECKED_POLICY = {(), ("title",), ("bots",)}
UNCHECKED_SETTINGS = {"seats", "undo", "watch", "listed", "deal"}


@cache
def original():
    return eventful().export()


def paths_in(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths_in(value[key], (*path, key))


@cache
def every_path():
    return list(paths_in(json.loads(original())))


def nearby(value):
    match value:
        case bool():
            return not value
        case int():
            return value + 1
        case str():
            return value[:-1] + ("0" if value[-1] != "0" else "1")
        case None:
            return 1
    return None


def changed(path, new):
    record = json.loads(original())
    parent = reduce(getitem, path[:-1], record)
    old = parent[path[-1]]
    if new is REMOVED:
        del parent[path[-1]]
    else:
        parent[path[-1]] = new(old) if callable(new) else new
    return record


def is_valid(record, *keys):
    with suppress(Refusal):
        return examine(record, keys).verdict.valid
    return False


def without_signature(record):
    return {key: value for key, value in record.items() if key != "signature"}


@st.composite
def changes(draw):
    # Most paths lie in moves, so choose among the others as often.
    paths = every_path()
    path = draw(st.sampled_from(paths) | st.sampled_from(paths[:170] + paths[-50:]))
    junk = st.sampled_from([REMOVED, None, True, [], {}, [[]], 0.5, 10**400, "", "draw"])
    record = changed(path, draw(junk | st.integers() | st.text(max_size=8)))
    assume(json.dumps(record) != json.dumps(json.loads(original())))
    return record


@st.composite
def rearrangements(draw):
    record = json.loads(original())
    events = record["events"]
    here, there = draw(
        st.lists(st.integers(0, len(events) - 1), min_size=2, max_size=2, unique=True)
    )
    match draw(st.sampled_from(["drop", "repeat", "swap"])):
        case "drop":
            del events[here]
        case "repeat":
            events.insert(there, dict(events[here]))
        case "swap":
            events[here], events[there] = events[there], events[here]
    return record


def test_the_record_is_valid_before_any_change():
    assert is_valid(json.loads(original()), KEY)
    assert is_valid(without_signature(json.loads(original())))


def test_no_field_of_a_signed_record_can_be_nudged():
    assert [path for path in every_path() if is_valid(changed(path, nearby), KEY)] == []


@quickly
@given(changes() | rearrangements())
def test_no_change_to_a_signed_record_is_valid(record):
    assert not is_valid(record, KEY)


@quickly
@given(changes())
def test_a_change_to_an_unsigned_record_never_changes_the_result(record):
    if is_valid(without_signature(record)):
        assert examine(without_signature(record)).race.standings == eventful().race.standings


def test_an_unsigned_record_can_be_nudged_only_where_the_race_stays_possible():
    events = json.loads(original())["events"]
    for path in every_path():
        if path[0] != "events" or not is_valid(without_signature(changed(path, nearby))):
            continue
        kind, field = events[path[1]]["type"], path[2]
        if field == "settings":
            assert path[3] in UNCHECKED_SETTINGS, path
        elif field == "policy":
            assert path[3:] in UNCHECKED_POLICY, path
        elif field == "rules":
            assert path[3:] == (), path
        elif field == "at":
            assert kind not in ("sent_home", "stopped", "countdown"), path
        else:
            # Only players who never raced are missing from the standings.
            absent = field == "player" and events[path[1]]["player"] in ("eve", "dee")
            assert absent or field in UNCHECKED.get(kind, ()), path


@quickly
@given(rearrangements())
def test_no_event_of_an_unsigned_record_can_be_dropped_repeated_or_swapped(record):
    assert not is_valid(without_signature(record))


@pytest.mark.parametrize("copies", [0, 2], ids=["dropped", "repeated"])
def test_numbering_the_events_anew_does_not_hide_a_missing_or_a_repeated_one(copies):
    for place, victim in enumerate(json.loads(original())["events"]):
        record = without_signature(json.loads(original()))
        record["events"][place : place + 1] = [dict(victim) for _ in range(copies)]
        for seq, event in enumerate(record["events"], 1):
            event["seq"] = seq
        if is_valid(record):
            # A last move that scored nothing can go, and leaves a race that could have been.
            assert (copies, victim["type"]) == (0, "moved")
            assert victim["n"] == eventful().seat("cy").commands
