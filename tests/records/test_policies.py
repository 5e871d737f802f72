import ast
import re
from pathlib import Path

import pytest
from msgspec import convert
from msgspec.structs import replace

import samedeal
from samedeal.protocol.errors import Refusal
from samedeal.protocol.policy import Policy
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Ready, Stop
from samedeal.race.commands import Hint, Join
from samedeal.race.policies import DAILY, FRIENDLY, MATCH, POLICY_OF_KIND, kind_of
from samedeal.records.verifier import examine
from tests.records.frozen import frozen_records
from tests.records.logs import NOON, Log

SOURCE = Path(samedeal.__file__).parent


def solo(*commands, **plan):
    log = Log(Settings("munger", seats=1), **plan)
    log.start("ann")
    log.do("ann", *commands, Stop(1))
    return log


def test_a_log_without_a_policy_gets_the_one_that_its_kind_was_released_with():
    kinds = set()
    for record in frozen_records():
        first, *rest = record["events"]
        older = {name: value for name, value in first.items() if name not in ("policy", "rules")}
        race = examine(record | {"events": [older, *rest], "signature": None}).race
        kinds.add(first["kind"])

        assert race.policy == convert(first["policy"], Policy)
        assert kind_of(race.policy) == first["kind"]
    assert kinds == set(POLICY_OF_KIND)


def test_a_new_kind_of_race_is_only_a_policy():
    heat = Policy(title="Heat", bots=True, follows="rematch")
    log = Log(Settings("munger", seats=1, countdown_s=0), policy=heat)
    log.do("bot", Join(bot=True, level="expert"), Ready(), Stop(1))

    race = examine(log.signed()).race

    assert (race.policy, race.created.kind, race.rated) == (heat, "match", False)


def test_a_policy_that_older_releases_would_misjudge_is_not_written():
    with pytest.raises(ValueError, match="No kind of race"):
        solo(policy=replace(MATCH, start="early"))


@pytest.mark.parametrize(
    ("policy", "fields"),
    [
        ({"hints": True}, {}),
        ({"seating": "open"}, {}),
        ({"leaderboard": "times"}, {}),
        ({"rated": True}, {}),
        ({"reveal": "at_finish"}, {}),
        ({}, {"kind": "practice"}),
        ({}, {"rated": True}),
        ({}, {"embargo_until": None}),
    ],
)
def test_a_first_event_that_contradicts_its_policy_is_invalid(policy, fields):
    record = solo(policy=DAILY, embargo_until=NOON + 10**7).unsigned()
    assert examine(record).verdict.valid
    record["events"][0]["policy"] |= policy
    record["events"][0] |= fields

    fault = examine(record).verdict.error

    assert (fault.code, fault.seq) == ("wrong_event", 1)


def test_what_a_policy_forbids_makes_a_record_invalid():
    hinted, with_bot = solo(Hint()).unsigned(), solo(policy=MATCH).unsigned()
    hinted["events"][0] = with_bot["events"][0]
    with_bot["events"][2] |= {"bot": True, "level": "expert"}

    assert examine(hinted).verdict.error.code == "hint_not_allowed"
    assert examine(with_bot).verdict.error.code == "forbidden"


@pytest.mark.parametrize("newer", [{"seating": "invited"}, {"locked": True}])
def test_a_record_with_a_newer_policy_is_not_judged(newer):
    record = solo(policy=FRIENDLY).unsigned()
    record["events"][0]["policy"] |= newer

    with pytest.raises(Refusal, match=r"its policy.*newer Samedeal") as raised:
        examine(record)
    assert raised.value.code == "unknown_version"


def test_no_code_asks_for_the_kind_of_a_race():
    def asks(node):
        parts = list(ast.walk(node))
        return any(getattr(part, "attr", None) == "kind" for part in parts) and any(
            isinstance(part, ast.Constant) and part.value in POLICY_OF_KIND for part in parts
        )

    code = [
        f"{path}:{node.lineno}"
        for path in SOURCE.rglob("*.py")
        if ".kind" in (text := path.read_text())
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Compare | ast.Match) and asks(node)
    ]
    pages = [path for path in SOURCE.rglob("*.html") if re.search(r"\.kind\b", path.read_text())]

    assert code + pages == []
