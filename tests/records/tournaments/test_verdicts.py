"""A tournament's record is valid as exported, and whatever was changed in it is named."""

import json
from contextlib import suppress
from functools import reduce
from hashlib import sha256
from operator import getitem
from pathlib import Path
from random import Random

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from msgspec.structs import replace

from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings
from samedeal.race.commands import CallOff
from samedeal.race.policies import TOURNAMENT
from samedeal.records.record import export
from samedeal.records.tournaments.verifier import examine_tournament, is_tournament
from samedeal.records.verifier import verify
from samedeal.tournament.commands import AddBot, Bar, End, Enter, Pause, StartRound, Withdraw
from tests.records.logs import KEY, SECRET
from tests.records.tournaments.cups import Cup, knockout, points
from tests.tournament.playing import START

HERE = Path(__file__).parent
TRIES = 100


def verdict(record, keys=()):
    return examine_tournament([json.dumps(record).encode()], keys).verdict


def events(record, kind):
    return [event for event in record["events"] if event["type"] == kind]


def named(record, code, *words):
    found = verdict(record)
    assert (found.valid, found.standings, found.error.code) == (False, None, code), found.error
    assert [each for each in words if each not in found.error.message] == [], found.error.message
    return found.error


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("points", [(1, "Cy", 4.5), (2, "Bob", 4.5), (3, "Ann", 3)]),
        ("knockout", [(1, "Bob", 1), (2, "Ann", 1), (3, "Cy", 0)]),
    ],
)
def test_records_from_a_real_server_stay_valid(name, table):
    """The files stand for all those that people keep. Never export them again."""
    record = json.loads((HERE / f"{name}-1.json").read_bytes())
    found = verdict(record, [record["signature"]["key"]])
    assert found.valid, found.error
    assert [(each.place, each.name, each.points) for each in found.standings] == table


def test_the_verdict_has_the_table_and_what_bears_on_it():
    found = verdict(points().signed(), [KEY])
    facts = found.tournament
    assert (found.valid, found.signed_by, found.error) == (True, KEY, None)
    assert [(each.place, each.player, each.points) for each in found.standings] == points().table
    assert (facts.rounds, facts.races, facts.void_rounds, facts.known_deals) == (3, 3, 1, [2])
    assert facts.commitment == sha256(b"lot").hexdigest()


def test_the_signature_is_as_documented():
    record = knockout().signed()
    signature = record.pop("signature")
    for race in record["races"]:
        del race["signature"]
    record["races"] = [sha256(rfc8785.dumps(race)).hexdigest() for race in record["races"]]
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(KEY))
    key.verify(bytes.fromhex(signature["value"]), rfc8785.dumps(record))


def test_a_race_that_is_cut_out_is_its_record_and_a_forfeit_is_none():
    cup = knockout()
    forfeit, *played = cup.signed()["races"]
    assert played
    for race in played:
        assert verify(json.dumps(race).encode()).signed_by == KEY
        assert (
            export(race["race"], cup.races[race["race"]].events, cup.names, SECRET) in cup.export()
        )
    with pytest.raises(Refusal, match="not a record"):
        verify(json.dumps(forfeit).encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("backwards", [False, True])
def test_it_may_be_saved_again(encoding, backwards):
    record = json.loads(
        knockout().export(), object_pairs_hook=lambda pairs: dict(sorted(pairs, reverse=backwards))
    )
    data = json.dumps(record, indent="\t").replace("\n", "\r\n").encode(encoding)
    assert is_tournament(data)
    assert examine_tournament([data], [KEY]).verdict.valid


def test_a_player_may_be_named_like_the_format():
    assert not is_tournament(
        json.dumps({"players": {"a": '"format":"samedeal-tournament'}}).encode()
    )


def test_everything_that_an_organiser_and_the_clock_can_do_is_valid():
    cup = Cup(["ann", "bob", "cy", "dee"], rounds=3, starts_at=START, break_s=0)
    cup.do("boss", AddBot("bot", "casual"))
    cup.do("cy", Withdraw())
    cup.do(None, StartRound(1))
    [(group, _)] = cup.state.open_fixtures()
    race_id, log = cup.open(group)
    log.do(None, CallOff())
    cup.do("boss", Pause(True))
    cup.end(race_id, outage=True)
    cup.do("boss", Pause(False))
    cup.do(None, Bar("dee"))
    cup.play().do("cy", Enter())
    cup.start().open(cup.state.open_fixtures()[0][0])
    cup.do("boss", End())
    found = verdict(cup.signed())
    assert found.valid, found.error
    assert (found.tournament.races, found.tournament.ended_early) == (2, True)


def test_one_that_ends_for_lack_of_entrants_is_valid():
    cup = Cup(["ann", "bob"], rounds=2, starts_at=START, break_s=0).play_round()
    cup.do("bob", Withdraw())
    cup.do(None, StartRound(2))
    assert verdict(cup.signed()).valid


def test_a_changed_point_is_named():
    record = points().signed()
    row = record["events"][-1]["standings"][1]
    row["half_points"] += 1
    fault = named(record, "wrong_standings", row["player"].title(), f"{row['half_points'] / 2:g} p")
    assert fault.seq == len(record["events"])


def test_a_changed_result_is_named():
    record = points().signed()
    events(record, "race_ended")[2]["outcome"]["runs"][0]["score"] = 777
    race = record["races"][1]["race"]
    fault = named(record, "wrong_outcome", "Round 2", race, "score 777")
    assert (fault.round, fault.race) == (2, race)


def test_a_changed_pairing_is_named():
    record = knockout().signed()
    events(record, "round_started")[0]["groups"] = [["bob"], ["ann", "cy"]]
    named(record, "wrong_pairing", "Round 1", "match 1 has Bob", "put Ann there")


def test_a_large_heat_is_named_by_who_is_misplaced():
    record = Cup([f"p{n}" for n in range(65)]).play_round(moves=0).signed()
    first, second = events(record, "round_started")[0]["groups"]
    first[20], second[9] = second[9], first[20]
    named(
        record, "wrong_pairing", f"has {first[20].title()}, but", f"put {second[9].title()} there"
    )


def test_a_changed_winner_is_named():
    record = knockout().signed()
    events(record, "match_decided")[1]["winner"] = "cy"
    named(record, "wrong_event", "round 1", "makes Cy the winner", "Bob wins")


@pytest.mark.parametrize("index", [0, 1])
def test_a_missing_race_or_forfeit_is_named(index):
    record = knockout().signed()
    race = record["races"].pop(index)["race"]
    named(record, "missing_race", f"Round {index + 1}", race, "Bob")


def test_an_extra_doubled_or_moved_race_is_named():
    record, stranger = points().signed(), knockout().signed()["races"][1]
    one, two, three = record["races"]
    named(record | {"races": [one, two, three, stranger]}, "extra_race", stranger["race"])
    named(
        record | {"races": [one, two, two, three]}, "extra_race", "Round 2", two["race"], "2 times"
    )
    named(record | {"races": [two, one, three]}, "wrong_order", one["race"], two["race"])


def test_swapped_races_are_named():
    record = knockout().signed()
    _, one, two, *_ = record["races"]
    one["events"], two["events"] = two["events"], one["events"]
    named(record, "wrong_race", "Round 2", one["race"], "Another race")


def test_a_changed_move_is_named():
    record = points().signed()
    race = record["races"][1]
    move = events(race, "moved")[0]
    move["move"] = "s-f1"
    racer = race["players"][events(race, "joined")[move["seat"]]["player"]]
    fault = named(record, "illegal_move", "Round 2", race["race"], f"'s-f1' by {racer}")
    assert (fault.race, fault.seq) == (race["race"], move["seq"])


def test_a_change_that_breaks_no_rule_is_traced_to_its_race():
    record = knockout().signed()
    events(record["races"][0], "readied")[0]["at"] += 1
    named(record, "wrong_signature", "Round 1", record["races"][0]["race"])


@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        (
            {"settings": Settings("munger", watch="sealed", undo="free")},
            "wrong_race",
            "undo 'free'",
        ),
        ({"known_deal": True}, "wrong_race", "a secret deal"),
        ({"policy": replace(TOURNAMENT, rated=True)}, "wrong_race", "policy"),
        ({"lobby_ms": 5000}, "wrong_race", "5.0 s"),
        ({"at": START - 60_000}, "wrong_time", "began before"),
    ],
)
def test_a_signed_race_on_other_terms_is_named(changes, code, words):
    named(Cup(["ann", "bob"]).play_round(**changes).signed(), code, "Round 1", words)


def test_a_race_of_another_tournament_seed_or_time_is_named():
    named(points().signed() | {"tournament": "other"}, "wrong_race", "not a race of this")
    record = points().signed()
    events(record, "round_planned")[0]["plan"]["seed"] = "other"
    named(record, "wrong_race", "Round 2", "the seed that its round names")
    record = knockout().signed()
    for event in record["events"]:
        event["at"] = START
    named(record, "wrong_time", "ended after")


def test_a_bot_that_entered_as_a_person_is_named():
    record = points().signed()
    events(record["races"][0], "joined")[0]["bot"] = True
    named(record, "wrong_race", "as a person or a bot")


def test_a_race_that_was_called_off_is_no_forfeit():
    cup = Cup(["ann", "bob"], rounds=1).start()
    race_id, log = cup.open(cup.state.open_fixtures()[0][0])
    log.do(None, CallOff())
    cup.end(race_id)
    named(cup.signed(), "wrong_outcome", "called off")


def test_the_signature_and_the_key():
    record = points().signed()
    unsigned = {key: value for key, value in record.items() if key != "signature"}
    assert (verdict(unsigned).valid, verdict(unsigned).signed_by) == (True, None)
    assert verdict(unsigned, [KEY]).error.code == "unsigned"
    assert verdict(record, ["ab" * 32]).error.code == "wrong_signer"
    named(record | {"players": record["players"] | {"ann": "Eve"}}, "wrong_signature")
    del record["races"][2]["signature"]
    named(record, "wrong_signature", record["races"][2]["race"])


@pytest.mark.parametrize(
    "change",
    [
        lambda record: record.update(format="samedeal-tournament/2"),
        lambda record: record["events"][0].update(format_version=2),
        lambda record: record["races"][1].update(format="samedeal-record/2"),
        lambda record: record["races"][0]["events"][0].update(rules_version=99),
    ],
)
def test_an_unknown_version_is_not_called_invalid(change):
    record = knockout().signed()
    del record["signature"]
    change(record)
    with pytest.raises(Refusal) as refused:
        verdict(record)
    assert refused.value.code == "unknown_version"


def test_more_entrants_than_any_server_takes_are_not_judged():
    record = points().signed()
    record["events"] += [record["events"][1] | {"player": str(n)} for n in range(2100)]
    with pytest.raises(Refusal, match="more events or entrants"):
        verdict(record)


def places(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value)
    for key, each in inner:
        yield (*path, key)
        if isinstance(each, dict | list) and len(path) < (3 if path[:1] == ("races",) else 9):
            yield from places(each, (*path, key))


@pytest.mark.parametrize("cup", [points, knockout])
def test_no_change_is_valid_and_none_breaks_the_verifier(cup):
    random, text = Random(1), cup().export()
    everywhere = [each for each in places(json.loads(text)) if each != ("signature",)]
    values = [None, True, -1, 0, 1, 2, 10**400, 0.5, "", "ann", "\n", [], [[]], {}]
    for *path, last in random.choices(everywhere, k=TRIES):
        record = json.loads(text)
        holder = reduce(getitem, path, record)
        before, holder[last] = holder[last], random.choice(values)
        if random.random() < 0.1:
            del holder[last]
        elif repr(before) == repr(holder[last]):
            continue
        with suppress(Refusal):
            assert not verdict(record).valid, (path, last)
