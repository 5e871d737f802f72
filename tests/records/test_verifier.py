import json
import re
from pathlib import Path

import msgspec
import pytest

from samedeal.protocol import limits
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Leave, Ready, Stop, Undo
from samedeal.race.commands import Hint, Interrupt, Join
from samedeal.race.events import Joined, Moved
from samedeal.race.policies import MATCH, PRACTICE
from samedeal.records.reader import MOST_VALUES
from samedeal.records.signatures import public_key, sign
from samedeal.records.verifier import examine, verify
from samedeal.rules import GAMES, legal_moves, shuffle
from tests.records.logs import KEY, NOON, SECRET, Log, crowd, eventful
from tests.support.deals import winnable


def verdict_on(record, *keys):
    return examine(record, keys).verdict


def signed(record, secret=SECRET):
    return record | {"signature": msgspec.to_builtins(sign(record, secret))}


def first(record, kind, **fields):
    wanted = {"type": kind, **fields}.items()
    return next(event for event in record["events"] if wanted <= event.items())


def renumbered(record):
    for seq, event in enumerate(record["events"], 1):
        event["seq"] = seq
    return record


def fault_of(record):
    verdict = verdict_on(record)
    assert (verdict.valid, verdict.standings) == (False, None)
    return verdict.error


def test_a_signed_record_is_valid_and_names_its_signer_and_standings():
    verdict = verify(eventful().export())
    assert (verdict.valid, verdict.signed_by, verdict.error) == (True, KEY, None)
    assert (verdict.standings[0].place, verdict.standings[0].home) == (1, 52)
    statuses = {each.name: each.status for each in verdict.standings}
    assert statuses == {"Ann": "won", "Bob": "stopped", "Cy": "timed_out"}


@pytest.mark.parametrize("signature", [{}, {"signature": None}])
def test_an_unsigned_record_is_merely_legal(signature):
    record = eventful().unsigned() | signature
    assert (verdict_on(record).valid, verdict_on(record).signed_by) == (True, None)
    assert verdict_on(record, KEY).error.code == "unsigned"


def test_a_demanded_key_turns_away_a_record_that_somebody_else_signed():
    other = bytes(32)
    record = signed(eventful().unsigned(), other)
    assert verdict_on(record).valid
    assert verdict_on(record, KEY, public_key(other)).valid
    verdict = verdict_on(record, KEY)
    assert (verdict.valid, verdict.error.code) == (False, "wrong_signer")
    assert verdict.signed_by == public_key(other)


@pytest.mark.parametrize(
    "signature",
    [
        "",
        False,
        {},
        {"key": KEY},
        {"key": KEY, "value": "00"},
        {"key": KEY, "value": "00" * 64},
        {"key": "ff" * 32, "value": "ff" * 64},
        {"key": KEY[:-1] + "\n", "value": "00" * 64},
    ],
)
def test_a_broken_signature_is_never_taken_for_none(signature):
    verdict = verdict_on(eventful().unsigned() | {"signature": signature})
    assert (verdict.valid, verdict.signed_by) == (False, None)
    assert (verdict.error.code, verdict.error.seq) == ("wrong_signature", None)


def test_a_signature_may_be_in_capitals():
    record = eventful().signed()
    record["signature"] = {name: text.upper() for name, text in record["signature"].items()}
    assert verdict_on(record, KEY).signed_by == KEY


def test_a_signature_does_not_excuse_an_illegal_race():
    record = eventful().unsigned()
    first(record, "moved")["move"] = "s-f1"
    verdict = verdict_on(signed(record), KEY)
    assert (verdict.valid, verdict.signed_by, verdict.error.code) == (False, KEY, "illegal_move")


def test_unknown_fields_are_signed_and_otherwise_ignored():
    record = eventful().unsigned()
    record["note"] = {"😀": [0.1, 1e30, 2**60]}
    record["moves"] = []
    first(record, "created")["settings"]["theme"] = "dark"
    first(record, "moved")["mood"] = 12
    record = signed(record)
    assert verify(json.dumps(record).encode()) == verify(eventful().export())
    first(record, "moved")["mood"] = 13
    assert fault_of(record).code == "wrong_signature"


def test_names_come_from_the_players_and_are_not_judged():
    verdict = verdict_on(eventful().unsigned() | {"players": {"ann": "Anna"}})
    assert [each.name for each in verdict.standings] == ["Anna", "", ""]


@pytest.mark.parametrize("field", ["format_version", "rules_version"])
def test_a_record_of_a_later_version_is_not_judged(field):
    record = eventful().signed()
    record["events"][0] |= {field: 9, "game": "canfield"}
    assert fault_of(record).code == "wrong_signature"
    del record["signature"]
    with pytest.raises(Refusal, match=f"{field} 9.*newer Samedeal") as raised:
        examine(signed(record))
    assert raised.value.code == "unknown_version"


def test_a_later_format_is_not_judged():
    with pytest.raises(Refusal, match=r"samedeal-record/2.*newer Samedeal"):
        examine({"format": "samedeal-record/2"})


@pytest.mark.parametrize(
    ("kind", "change", "code", "words"),
    [
        ("created", {"rated": True, "known_deal": True}, "wrong_event", "never rated"),
        ("created", {"game": "spider"}, "wrong_event", "no game 'spider'"),
        ("created", {"game": "martha"}, "wrong_event", "different games"),
        ("created", {"embargo_until": NOON + 1}, "wrong_event", "after its embargo"),
        ("created", {"at": 0}, "wrong_time", "runs back"),
        ("dealt", {"salt": "00"}, "wrong_deal", "commitment"),
        ("dealt", {"seed": "another"}, "wrong_deal", "not the seed's"),
        ("dealt", {"seed": None}, "wrong_deal", "known deal"),
        ("dealt", {"opening": ["draw"]}, "wrong_deal", "known deal"),
        ("dealt", {"opening": ["DRAW"]}, "wrong_deal", "writes 'DRAW' as draw"),
        ("dealt", {"opening": ["s-f1"]}, "wrong_deal", "only by a draw"),
        ("dealt", {"deck": ["AS"] * 52}, "wrong_deal", "AS more than once"),
        ("joined", {"seat": 4}, "wrong_event", "has the seat 4, but the rules give 0"),
        ("countdown", {"by": "bob"}, "not_racing", "ready for a minute"),
        ("countdown", {"by": None}, "wrong_event", "cannot happen here"),
        ("countdown", {"dropped": []}, "wrong_event", "left out [], but the rules give [4]"),
        (
            "moved",
            {"move": "s-f1"},
            "illegal_move",
            "'s-f1' by Bob (seat 2) at 0:00 was not allowed",
        ),
        ("moved", {"move": "\x1b[2J"}, "bad_message", "'\\x1b[2J' is not a move"),
        ("moved", {"seat": 4}, "not_seated", "Nobody has that seat"),
        ("moved", {"seat": "2"}, "malformed_event", "Expected `int`, got `str`"),
        ("moved", {"seat": True}, "malformed_event", "Expected `int`, got `bool`"),
        ("moved", {"type": "x" * 9999}, "malformed_event", "Invalid value"),
        ("moved", {"n": 2}, "out_of_order", "number 1, not 2"),
        ("moved", {"at": NOON}, "wrong_time", "runs back by 6.5 s"),
        ("moved", {"at": NOON + 10**7}, "wrong_event", "the finish had to come first"),
        ("moved", {"at": 1 - 10**4299}, "wrong_time", "runs back by over 2^53 ms"),
        ("moved", {"seq": 10**30}, "wrong_seq", "missing, repeated or moved"),
        ("stopped", {"type": "sent_home"}, "illegal_move", "You can finish once"),
        ("finished", {"standings": []}, "wrong_standings", "lists 0 of the racers, but 3 raced"),
    ],
)
def test_a_fault_names_its_event_and_its_reason(kind, change, code, words):
    record = eventful().unsigned()
    event = first(record, kind)
    seq = event["seq"]
    event |= change
    fault = fault_of(record)
    assert (fault.code, fault.seq) == (code, seq)
    assert words in fault.message
    assert fault.message.isprintable()
    assert len(fault.message) < 300


def test_a_wrong_score_is_named_with_the_right_one():
    record = eventful().unsigned()
    second = record["events"][-1]["standings"][1]
    second["score"] += 5
    score = second["score"]
    expected = f"The result gives Bob (seat 2) the score {score}, but the rules give {score - 5}."
    assert fault_of(record).message == expected


def test_a_wrong_order_is_named_with_both_racers():
    record = eventful().unsigned()
    record["events"][-1]["standings"].reverse()
    expected = "The result puts Cy (seat 3) in place 1, but the rules put Ann (seat 0) there."
    assert fault_of(record).message == expected


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("李雷 <b>", "李雷 <b> (seat 2)"),
        ("\x1b[2J\u202e\nValid", r"'\x1b[2J\u202e\nValid' (seat 2)"),
        ("x" * 9999, f"'{'x' * 24}…' (seat 2)"),
        ("", "seat 2"),
    ],
    ids=["ordinary", "controls", "long", "none"],
)
def test_a_name_in_a_fault_stays_text(name, shown):
    record = eventful().unsigned()
    record["players"]["bob"] = name
    first(record, "moved")["move"] = "s-f1"
    assert f"'s-f1' by {shown} at 0:00" in fault_of(record).message


def test_the_first_fault_is_the_one_named():
    record = eventful().signed()
    record["events"][-1] = None
    first(record, "moved")["move"] = "s-f1"
    assert fault_of(record).seq == first(record, "moved")["seq"]


def test_a_move_is_recorded_only_as_the_product_writes_it():
    record = eventful().unsigned()
    event = first(record, "moved")
    event["move"] = event["move"].upper()
    assert f"but the rules give '{event['move'].lower()}'" in fault_of(record).message


@pytest.mark.parametrize("kept", [0, 1, 2, 30, -1])
def test_a_log_must_reach_the_finish(kept):
    record = eventful().unsigned()
    del record["events"][kept:]
    assert fault_of(record).seq == len(record["events"]) + 1


@pytest.mark.parametrize("kind", ["created", "dealt", "joined", "readied", "moved", "finished"])
def test_nothing_follows_the_finish(kind):
    record = eventful().unsigned()
    record["events"].append(first(record, kind) | {"at": record["events"][-1]["at"]})
    assert fault_of(renumbered(record)).seq == len(record["events"])


def test_a_race_cannot_finish_while_somebody_has_time_left():
    record = eventful().unsigned()
    record["events"][-1]["at"] = eventful().race.ends_at - 1
    assert re.match("The end of the race at .* cannot happen here", fault_of(record).message)


def test_a_move_counts_until_the_last_millisecond():
    log = Log(Settings("munger", seats=1, time_limit_s=1))
    log.start("ann")
    log.play("ann", "draw", pause=999)
    log.wait(60_000)
    record = log.unsigned()
    assert verdict_on(record).valid
    first(record, "moved")["at"] += 1
    assert "came too late" in fault_of(record).message


@pytest.mark.parametrize("undo", ["off", "safe"])
def test_an_undo_is_judged_by_the_settings_of_its_race(undo):
    log = Log(Settings("munger", seats=1, undo="free"))
    log.start("ann")
    log.play("ann", "draw", Undo, Stop)
    record = log.unsigned()
    record["events"][0]["settings"]["undo"] = undo
    assert fault_of(record).code == "undo_not_allowed"


def test_a_cancelled_race_makes_no_record():
    log = Log(Settings("munger"), policy=MATCH)
    log.do("ann", Join(), Ready(), Leave())
    assert fault_of(log.unsigned()).code == "incomplete"


@pytest.mark.parametrize("game", GAMES)
def test_every_game_verifies_on_a_given_deck(game):
    log = Log(Settings(game, seats=1), shuffle("example", GAMES[game].packs), known_deal=True)
    log.start("ann")
    log.play("ann", legal_moves(log.race.opening)[0], Stop)
    assert verify(log.export()).valid


def test_practice_from_a_position_with_a_hint_verifies():
    seed, line = winnable("munger")
    log = Log(
        Settings("munger", seats=1), seed, policy=PRACTICE, known_deal=True, opening=(*line[:-3],)
    )
    log.start("ann")
    log.do("ann", Hint())
    log.play("ann", *line[-3:])
    assert verify(log.export()).standings[0].status == "won"


@pytest.mark.parametrize("outage_ms", [30_000, 3_600_000], ids=["short", "past the end"])
def test_a_rated_race_that_was_interrupted_verifies(outage_ms):
    log = Log(Settings("martha"), policy=MATCH)
    log.start("ann", "bob")
    log.now += outage_ms
    log.do(None, Interrupt(((log.race.starts_at, log.now),)))
    log.wait(86_400_000)
    assert [each.place for each in verify(log.export()).standings] == [1, 1]


def lagging():
    """Ann draws again and again on a slow line, with one quick undo, and through an outage."""
    log = Log(Settings("klondike", seats=1, undo="free"))
    log.start("ann")
    log.play("ann", "draw", pause=1000, round_trip_ms=300)
    log.play("ann", Undo, pause=50, round_trip_ms=300)
    log.play("ann", *["draw"] * 37, pause=1000, round_trip_ms=300)
    log.do(None, Interrupt(((log.now - 8000, log.now),)))
    log.play("ann", Stop)
    return log.unsigned()


@pytest.mark.parametrize(
    ("n", "lag_ms", "most"),
    [(1, 301, "0.3"), (2, 51, "0.05"), (3, 1, "0.0"), (39, 1, "0.0"), (1, -1, "0.0")],
    ids=["the cap", "the pause", "no new card", "the run's cap", "negative"],
)
def test_a_credit_beyond_its_bounds_is_named(n, lag_ms, most):
    record = lagging()
    assert verdict_on(record).standings[0].lag_ms == 10_000
    event = next(each for each in record["events"] if each.get("n") == n)
    event["lag_ms"] = lag_ms

    fault = fault_of(record)

    assert (fault.code, fault.seq) == ("wrong_event", event["seq"])
    assert fault.message.endswith(f"for lag {lag_ms / 1000} s, but the rules give {most} s.")


@pytest.mark.parametrize("spans", [[], [(-60_000, 0)], [(0, 1)], [(-9, -5), (-6, 0)], [(0, -5)]])
def test_an_outage_lies_in_the_playing_time(spans):
    record = lagging()
    event = first(record, "interrupted")
    event["outages"] = [[event["at"] + at for at in span] for span in spans]

    assert fault_of(record).seq == event["seq"]


def test_a_record_is_not_judged_by_the_present_limits():
    log = crowd(1, limits.COMMANDS_A_SEAT + 10, limits.LOBBY_EVENTS + 10)
    assert verify(log.export()).valid


def test_the_widest_settings_of_version_1_stay_valid():
    log = Log(Settings("munger", seats=64, time_limit_s=3600, countdown_s=60, after_win_s=3600))
    log.start(*map(str, range(64)))
    log.wait(3_600_000)
    assert len(verify(log.export()).standings) == 64


def test_a_record_of_format_1_stays_valid_for_ever():
    verdict = verify(Path(__file__).with_name("format-1.json").read_bytes())
    assert (verdict.valid, verdict.signed_by[:16]) == (True, "85c2fda4f66086a0")
    assert [(each.name, each.status, each.score) for each in verdict.standings] == [
        ("Zoë", "won", 1189),
        ("李雷", "stopped", 38),
        ("Robot", "timed_out", 25),
    ]


def test_the_limits_admit_the_largest_race_even_indented():
    def cost(*events):
        record = {"events": msgspec.to_builtins(events)}
        text = json.dumps(record, indent=4).replace("\n", "\r\n")
        return len(text), sum(map(text.count, ",[{"))

    def cost_of_one(event):
        return [two - one for one, two in zip(cost(event), cost(event, event), strict=True)]

    commands = 64 * (limits.COMMANDS_A_SEAT + 1)
    move = cost_of_one(Moved(999_999, NOON, 63, limits.COMMANDS_A_SEAT, "t12-t13:12"))
    join = cost_of_one(Joined(9999, NOON, 63, "p" * 32, False, "beginner"))
    name = 32 + 12 * limits.NAME_CHARACTERS + 20
    ends = 64 * 1024
    lobby = limits.LOBBY_EVENTS + 2 * 64
    assert commands * move[0] + lobby * (join[0] + name) + ends < limits.RECORD_BYTES
    assert commands * move[1] + lobby * (join[1] + 1) + ends < MOST_VALUES
