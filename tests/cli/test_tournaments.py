"""`verify` and `replay` on a tournament's record."""

import json
from hashlib import sha256

import pytest

from samedeal.protocol.limits import RECORD_BYTES
from tests.records.logs import KEY
from tests.records.tournaments.cups import knockout, points


def test_a_valid_record_shows_the_table_and_the_commitment(run):
    status, out, _ = run("verify", "-", "--key", KEY, stdin=knockout().export())
    assert (status, out.startswith("Valid, and signed by the key")) == (0, True)
    assert sha256(b"lot").hexdigest() in out
    assert out.splitlines()[-1].split() == ["3", "0", "0", "0", "Cy", "(absent)"]
    assert (
        "known deals in round 2; void rounds: 1" in run("verify", "-", stdin=points().export()).out
    )


def test_an_invalid_record_is_a_no_that_names_the_race(run):
    record = points().signed()
    race = record["races"].pop()["race"]
    status, out, _ = run("verify", "-", stdin=record)
    assert (status, out.startswith(f"NOT VALID. Round 3, race {race} (")) == (1, True)
    status, out, _ = run("verify", "-", "--json", stdin=record)
    found = json.loads(out)
    assert (status, found["valid"], found["error"]["race"]) == (1, False, race)


def test_a_file_past_the_limit_for_a_race_is_read_though_its_format_comes_last(run):
    record = points().signed()
    races = (json.dumps(race) + " " * (RECORD_BYTES // 3) for race in record.pop("races"))
    text = f'{{"races": [{",".join(races)}], {json.dumps(record)[1:]}'
    assert run("verify", "-", "--key", KEY, stdin=text.encode()).status == 0


@pytest.mark.parametrize(
    ("arguments", "end", "cause"),
    [
        (["replay", "-"], None, "This is a tournament's record"),
        (["verify", "-", "--game", "munger"], None, "record"),
        (["verify", "-"], 9000, "truncated"),
    ],
)
def test_what_cannot_be_judged_says_why(run, arguments, end, cause):
    status, _, err = run(*arguments, stdin=points().export()[:end])
    assert (status, cause in err) == (2, True)
