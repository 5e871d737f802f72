"""A file that is read in parts is read as it would be whole, wherever its chunks end."""

import json
from itertools import chain, repeat

import pytest

from samedeal.protocol.errors import Refusal
from samedeal.records import streaming
from samedeal.records.reader import read_json, read_text
from samedeal.records.streaming import read_object

TEXT = """{"a" : -12.5e+3, "list": [ {"b": [true, null, "é😀\\ud83d\\ude00\\""]},
  1234567890123456789012345, [] , "a text that is longer than the margin"],\r
 "c": {"list": [1]}, "d": 1.0 }
"""


def in_parts(data, size):
    chunks = [data[:4], *(data[at : at + size] for at in range(4, len(data), size))]
    items = []
    return read_object(chunks, "list", items.append) | {"list": items}


def problem(read):
    with pytest.raises(Refusal) as refused:
        read()
    return refused.value.reason, *map(refused.value.values.get, ("line", "column", "byte", "key"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_chunks_may_end_anywhere(encoding):
    for size in range(1, 60):
        assert in_parts(TEXT.encode(encoding), size) == json.loads(TEXT)


def test_a_file_that_is_cut_anywhere_is_truncated():
    data = TEXT.strip().encode()
    reasons = {problem(lambda: in_parts(data[:end], 7))[0] for end in range(1, len(data))}  # noqa: B023
    assert reasons == {"file_truncated"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"c"', b'"a"'),
        (b'"c"', b"c"),
        (b'"c":', b'"c"'),
        (b'"b": [', b'"b": 1, "b": ['),
        (b"[] ,", b"[]"),
        (b"[] ,", b"NaN,"),
        (b"[] ,", b"[" * 20 + b"]" * 20 + b","),
        (b"\\ude00", b""),
        (b"margin", b"m\xffrgin"),
        (b"[1]", b"[1 2]"),
        (b"1.0 }", b"1.0 } {}"),
    ],
)
def test_a_fault_is_named_and_placed_as_in_a_whole_file(old, new):
    data = TEXT.encode().replace(old, new)
    for size in (1, 5, 1000):
        assert problem(lambda: in_parts(data, size)) == problem(lambda: read_json(read_text(data)))  # noqa: B023


@pytest.mark.parametrize(
    ("start", "endless"),
    [(b'{"list": [', b" "), (b'{"list": ["', b"a"), (b'{"list": [[', b"1,"), (b'{"a": [', b"1,")],
)
def test_an_endless_part_is_refused(monkeypatch, start, endless):
    monkeypatch.setattr(streaming, "PART_CHARACTERS", 10_000)
    chunks = chain([start], repeat(endless * 100, 1000))
    assert problem(lambda: read_object(chunks, "list", print))[0] == "part_too_large"
