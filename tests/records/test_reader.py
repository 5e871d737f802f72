import json

import pytest

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import NESTING, RECORD_BYTES
from samedeal.records.reader import MOST_VALUES
from samedeal.records.verifier import verify
from tests.records.logs import KEY, SECRET, eventful, export


def record():
    names = dict.fromkeys(["bob", "cy", "dee", "eve"], "李雷") | {"ann": "Zoë 🃏"}
    return export("a-race", eventful().events, names, SECRET).decode()


def refusal(data):
    with pytest.raises(Refusal) as raised:
        verify(data if isinstance(data, bytes) else data.encode())
    return raised.value


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize(
    "style",
    [{}, {"indent": 4, "ensure_ascii": False}, {"indent": "\t", "sort_keys": True}],
    ids=["escaped", "indented", "sorted"],
)
def test_a_record_that_was_saved_again_gets_the_same_verdict(encoding, style):
    text = f"\n{json.dumps(json.loads(record()), **style)}\n\n".replace("\n", "\r\n")
    verdict = verify(text.encode(encoding))
    assert verdict == verify(record().encode())
    assert (verdict.valid, verdict.signed_by, verdict.standings[0].name) == (True, KEY, "Zoë 🃏")


def test_whole_numbers_may_be_written_as_fractions():
    text = json.dumps(json.loads(record(), parse_int=float)).replace(
        "1766664000000.0", "1.766664e12"
    )
    assert '"seq": 1.0, "at": 1.766664e12' in text
    assert verify(text.encode()).signed_by == KEY
    assert verify(text.encode()).valid


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_ends_anywhere_early_is_called_truncated(encoding):
    data = record().encode(encoding)
    for end in [*range(4, 900), *range(len(data) - 400, len(data))]:
        assert "truncated" in refusal(data[:end]).message, data[:end][-30:]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        ("\ufeff \r\n", "empty"),
        ("<!doctype html>", "is a web page"),
        ('{"a": 1,\n  oops: 2}', "line 2, column 3"),
        ("# my race\n{}", r"where it reads '# my race\n{}'"),
        ("{} {}", "Extra data"),
        ('{"format": "a", "format": "b"}', "key 'format' is repeated"),
        ('{"x": [{"a": 1, "\\u0061": 1}]}', "key 'a' is repeated"),
        ('{"x": NaN}', "'NaN' is not a number"),
        ('{"x": 1e999}', "'1e999' is not a number"),
        ('{"x": ' + "9" * 5000 + "}", "too long"),
        ('{"x": "\\ud800"}', "surrogate"),
        ('{"\\ud800": 1}', "surrogate"),
        ('{"players": {"a": "Zoë"}}'.encode("cp1252"), "not UTF-8 text: see byte 22"),
        (b"\x1f\x8b\x08\x00gzip", "not UTF-8"),
        ("[" * 100_000, "nested"),
        ('{"a":' * 100_000, "nested"),
        ("[" * (NESTING + 1) + "]" * (NESTING + 1), "nested"),
        ("[" * NESTING + "]" * NESTING, "not a record"),
        ("null", "not a record"),
        ("{}", "not a record"),
        ('{"format": 1}', "not a record"),
        ('{"format": "samedeal-record/1", "race": "r"}', "missing required field `events`"),
        ('{"format": "samedeal-record/1", "race": "r", "events": {}}', "Expected `array`"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, cause):
    refused = refusal(data)
    assert refused.code == "unreadable"
    assert cause in refused.message


def test_a_file_may_fill_the_limit_but_not_pass_it():
    padded = record().encode().ljust(RECORD_BYTES)
    assert verify(padded).valid
    assert refusal(padded + b" ").code == "too_large"


def test_a_small_file_that_would_fill_the_memory_is_refused():
    assert refusal("[" + "[]," * (MOST_VALUES // 2) + "0]").code == "too_large"
