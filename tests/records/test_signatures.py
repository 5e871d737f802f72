import json

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from hypothesis import given, settings
from hypothesis import strategies as st

from samedeal.records.canonical import canonical
from tests.records.logs import KEY, eventful

SAFE = 2**53 - 1
TEXT = st.sampled_from(["", "a", "B", "1", ":0.5", '"\\', "\n", "é", "\uffff", "😀"])
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-SAFE, SAFE)
    | st.floats(allow_nan=False, allow_infinity=False)
    | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=150)
@given(st.dictionaries(TEXT, VALUES, max_size=3))
def test_the_short_cut_writes_what_the_rfc_8785_library_writes(value):
    assert canonical(value) == rfc8785.dumps(value)


def test_every_character_is_escaped_as_the_library_escapes_it():
    value = {"text": "".join(map(chr, [*range(0xD800), *range(0xE000, 0x10100)]))}
    assert canonical(value) == rfc8785.dumps(value)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"\uffff": 1, "😀": 2}, '{"😀":2,"\uffff":1}'),
        ({"a": [{"\uffff": 1, "😀": 2}]}, '{"a":[{"😀":2,"\uffff":1}]}'),
        ({"a": [1e21, -1e-7, 4.0, -0.0]}, '{"a":[1e+21,-1e-7,4,0]}'),
        ({"a": [-1e21]}, '{"a":[-1e+21]}'),
        ({"a": 10**21}, '{"a":1e+21}'),
        ({"a": [0, -(2**53 + 1)]}, '{"a":[0,-9007199254740992]}'),
    ],
)
def test_keys_sort_as_utf_16_and_numbers_are_doubles(value, text):
    assert canonical(value).decode() == text


def test_an_export_can_be_checked_with_the_two_libraries_alone():
    record = json.loads(eventful().export())
    signature = record.pop("signature")
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signature["key"]))
    key.verify(bytes.fromhex(signature["value"]), rfc8785.dumps(record))
    assert signature["key"] == KEY
    assert list(record) == ["format", "race", "players", "events"]
    assert record["players"] == {name: name.title() for name in ("ann", "bob", "cy", "dee", "eve")}
    assert "Ann" not in json.dumps(record["events"])
