"""`verify`, `replay`, `audit` and `keys`."""

import asyncio
import json
import subprocess
import sys

import pytest
from msgspec.structs import replace

from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.infra.players import NAMES
from samedeal.records.record import export
from samedeal.rules.dealing import deck_text, shuffle
from tests.records.logs import KEY, SECRET, eventful
from tests.support.servers import clean_environment, samedeal

EXAMPLE = ("--game", "munger", "--seed", "example")


def test_the_report_tells_signed_from_merely_legal(run):
    signed, unsigned = eventful().signed(), eventful().unsigned()
    status, out, _ = run("verify", "-", stdin=signed)
    assert (status, f"Signed by {KEY}" in out, "give --key" in out) == (0, True, True)
    assert "    1    0  won         52" in out
    status, out, _ = run("verify", "-", stdin=unsigned)
    assert (status, "NOT SIGNED" in out, "Signed by" in out) == (0, True, False)


def test_a_key_is_demanded(run):
    signed, unsigned, other = eventful().signed(), eventful().unsigned(), "ab" * 32
    assert run("verify", "-", "--key", other, "--key", KEY.upper(), stdin=signed).status == 0
    assert run("verify", "-", "--key", other, stdin=signed).status == 1
    assert run("verify", "-", "--key", KEY, stdin=unsigned).status == 1


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_an_invalid_record_is_a_no_that_names_the_event(run, command):
    record = eventful().signed()
    record["events"][13]["move"] = "s-f1"
    status, out, _ = run(command, "-", stdin=record)
    assert status == 1
    assert out.startswith(
        "NOT VALID. Event 14: The move 's-f1' by Bob (seat 2) at 0:00 was not allowed"
    )
    status, out, _ = run(command, "-", "--json", stdin=record)
    assert (status, json.loads(out)["error"]["seq"]) == (1, 14)


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["verify", "no such file"], b"", "Cannot read no such file: No such file"),
        (["verify", "Zo\udceb.json"], b"", "Cannot read Zo\\udceb.json"),
        (["verify", "."], b"", "Is a directory"),
        (["verify", "-"], b"", "empty"),
        (["verify", "-"], b'{"format": "samed', "truncated"),
        (["verify", "-", *EXAMPLE], b"", "is empty"),
        (["verify", "-", *EXAMPLE], b"\xef\xbb\xbf \r\n", "is empty"),
        (["verify", "-", *EXAMPLE], b"# to do\n", "holds no moves"),
        (["verify", "-"], b"<!doctype html><p>draw", "is a web page"),
        (["verify", "-", *EXAMPLE], b"\n<html><p>draw", "is a web page"),
        (["verify", "-", *EXAMPLE], b"PK\x03\x04\x14\x00", "as CSV"),
        (["verify", "-"], b"t1-t3", "give --game"),
        (["verify", "-", "--seed", "example"], b"t1-t3", "go with --game"),
        (["verify", "-", "--game", "munger"], b"t1-t3", "either a seed or a deck"),
        (["verify", "-", *EXAMPLE], b"t1-t3 oops", "Move 2 on line 1: 'oops' is not a move"),
        (["verify", "-", *EXAMPLE], {"format": "samedeal-record/1"}, "leave out --game"),
        (["verify", "-", *EXAMPLE, "--key", KEY], b"t1-t3", "never signed"),
        (["verify", "-", "--key", ""], None, "64 hex digits"),
        (["replay", "-"], b"[]", "not a record"),
        (["replay", "-", "--seat", 1], None, "Choose from 0, 2, 3"),
        (["replay", "-", "--seat", 3, "--move", 7], None, "no move 7"),
    ],
)
def test_what_cannot_be_judged_ends_with_2_and_its_cause(run, arguments, stdin, cause):
    stdin = eventful().export() if stdin is None else stdin
    status, out, err = run(*arguments, stdin=stdin)
    assert (status, out) == (2, "")
    assert cause in err
    status, out, _ = run(*arguments, "--json", stdin=stdin)
    assert status == 2
    assert cause in json.loads(out)["error"]["message"]


@pytest.mark.parametrize(
    "saved",
    [
        "# Zoë\r\n1. T1-T3\r\n2. Draw\r\n".encode("utf-8-sig"),
        "# Zoë\r\n1. T1-T3\r\n2. Draw\r\n".encode("utf-16"),
        "# Zoë\r\nt1-t3,draw".encode("cp1252"),
        "Zoë's game;;\r\nN;Move;Note\r\n1;t1-t3;Zoë\r\n;;\r\n2;draw;\r\n".encode("cp1252"),
        ["t1-t3", "draw"],
        {"verdict": "winnable", "moves": ["t1-t3", "draw"]},
    ],
)
def test_a_file_of_moves_is_scored(run, saved):
    deck = ("--game", "Munger", "--deck", ", ".join(deck_text(shuffle("example"))))
    expected = {"valid": True, "won": False, "home": 0, "score": 5, "error": None}
    for deal in (EXAMPLE, deck):
        status, out, _ = run("verify", "-", *deal, "--json", stdin=saved)
        assert (status, json.loads(out)) == (0, expected)


def test_an_illegal_move_is_a_no(run):
    status, out, _ = run("verify", "-", stdin={"game": "munger", "seed": "", "moves": ["s-f1"]})
    assert (status, out.startswith("NOT VALID. Move 1:")) == (1, True)


def test_a_position_is_drawn_as_a_board(run):
    position = json.loads(run("replay", "-", "--move", 0, "--json", stdin=eventful().export()).out)
    tableau = [position["board"][f"t{number}"] for number in range(1, 8)]
    lines = run("replay", "-", "--move", 0, stdin=eventful().export()).out.splitlines()
    assert lines[1] == "Seat 0: Ann"
    assert [line.split() for line in lines[-4:]] == [
        list(row) for row in zip(*tableau, strict=True)
    ]
    assert f"Reserve  {' '.join(position['board']['r'])}" in lines
    assert "##" not in run("replay", "-", "--move", 0, "--face-up", stdin=eventful().export()).out


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_names_stay_text_and_nothing_of_the_server_is_loaded(command):
    names = dict.fromkeys(["ann", "bob", "cy", "dee", "eve"], "\x1b[2J[red]李\u202e\nValid")
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "samedeal", command, "-"],
        input=export("\x1b]0;x\x07", eventful().events, names, SECRET),
        capture_output=True,
        env=clean_environment(PYTHONIOENCODING="ascii"),
        check=True,
    )
    assert rb"\x1b[2J[red]\u674e\u202e\nValid" in result.stdout
    assert b"\x1b" not in result.stdout
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}
    assert "msgspec" in loaded
    assert not loaded & {"redis", "starlette", "httpx"}


async def test_a_link_gives_what_the_api_answers(api, run):
    race = await api.running(["Ann"])
    link, path = f"{api.url}/r/{race.id}", f"/races/{race.id}"
    status, out, _ = run("verify", link, "--json")
    assert (status, json.loads(out)["error"]["code"]) == (2, "not_finished")

    await race.sockets[0].play(["t1-t3", "draw", "stop"])
    verdict = await api.post("/verify", content=(await api.get(f"{path}/record")).content)
    for url in (link, f"{link}/?seat=0#x", f"{api.url}/api/v1{path}/record"):
        assert run("verify", url, "--json") == (0, verdict.text + "\n", "")
    position = await api.get(f"{path}/position?seat=0&move=1")
    assert run("replay", link, "--seat", 0, "--move", 1, "--json").out == position.text + "\n"
    assert "says 404" in run("verify", f"{api.url}/nothing.json").err


async def test_an_audit_names_each_race_that_fails_and_goes_on(store, redis):
    log = eventful()
    cheated = [*log.events[:13], replace(log.events[13], move="s-f1"), *log.events[14:]]
    logs = [log.events, log.events[:20], cheated, log.events, log.events]
    races = [RaceKeys(new_id()) for _ in logs]
    for keys, events in zip(races, logs, strict=True):
        await store.logs.append(keys, Head(), events, None, log.race)
    await store.database.call("XTRIM", races[3].log, "MAXLEN", 50)
    await store.database.call("DEL", races[4].head)
    cheat = log.race.seats[cheated[13].seat].player
    await store.database.call("HSET", NAMES, cheat, "Zoë")

    result = await asyncio.to_thread(samedeal, "audit", "--redis-url", redis.url, "--json")
    found = json.loads(result.stdout)
    assert (result.returncode, found["races"]) == (1, 5)
    assert {race: (fault["code"], fault["seq"]) for race, fault in found["faults"].items()} == {
        races[2].id: ("illegal_move", 14),
        races[3].id: ("damaged", None),
        races[4].id: ("damaged", None),
    }
    assert "by Zoë (seat" in found["faults"][races[2].id]["message"]


def test_an_empty_installation_passes_its_audit_and_rotates_its_key(run, redis):
    storage = ("--redis-url", redis.url)
    assert run("audit", *storage) == (0, "Races checked: 0. Not valid: 0.\n", "")
    (first,) = json.loads(run("keys", *storage, "--json").out)["keys"]
    new, old = run("keys", "--rotate", *storage).out.splitlines()
    assert (new.endswith(" in use"), old) == (True, f"{first['key']} retired")
