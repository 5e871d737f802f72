"""A page's session gets each command to the server once, or says that it did not."""

from pathlib import Path

from tests.client.messages import GAME, Solo
from tests.client.node import call_each

DRIVER = Path(__file__).with_name("session.mjs")
MOVE, DRAW = ("move", "t1-t3"), ("move", "draw")


def run(*steps):
    """What came of each step. A dictionary is a message from the server."""
    steps = [("receive", step) if isinstance(step, dict) else step for step in steps]
    return call_each("driver.run", [(GAME, steps)], driver=DRIVER)[0]


def rejected(code, n=1, reason="", retry_after_ms=None):
    told = {"code": code, "reason": reason, "message": "No.", "retry_after_ms": retry_after_ms}
    return {"type": "rejected", "n": n, "next_n": 1, **told}


def test_commands_are_numbered_and_sent_without_waiting_for_an_answer():
    _, first, second = run(Solo().snapshot(), MOVE, DRAW)
    assert (first["sent"], second["sent"]) == (["1 t1-t3"], ["2 draw"])
    assert first["changes"] == ["predicted"]


def test_after_a_reconnection_only_what_did_not_land_is_sent_again():
    race = Solo()
    start = race.snapshot()
    race.play("t1-t3")
    _, _, lost, offline, _, back = run(
        start, MOVE, ("drop", 1006), DRAW, ("reconnect",), race.snapshot()
    )
    assert (lost["state"], offline["sent"]) == ("lost", [])
    assert (back["state"], back["sent"]) == ("open", ["2 draw"])


def test_a_reloaded_page_sends_what_the_last_one_left():
    start = Solo().snapshot()
    *_, reloaded = run(start, MOVE, ("reload",), start)
    assert reloaded["sent"] == ["1 t1-t3"]


def test_a_message_without_a_number_waits_for_the_first_snapshot():
    early, opened = run(("send", "ready"), Solo().snapshot())
    assert (early["sent"], opened["sent"]) == ([], ["ready"])


def test_while_storage_is_down_commands_are_kept_and_sent_again_in_order():
    race = Solo()
    start, busy = race.snapshot(), rejected("unavailable", retry_after_ms=700)
    _, _, down, held, early, due, up = run(
        start, MOVE, busy, DRAW, ("wait", 699), ("wait", 1), race.play("t1-t3")
    )
    assert (down["state"], held["sent"], early["sent"]) == ("lost", [], [])
    assert (due["sent"], up["state"]) == (["1 t1-t3", "2 draw"], "open")


def test_a_refused_command_takes_back_those_after_it_and_asks_for_a_snapshot():
    start = Solo().snapshot()
    *_, refused, follower, synced = run(
        start, MOVE, DRAW, rejected("illegal_move"), rejected("out_of_order", n=2), start
    )
    assert refused["sent"] == ["sync"]
    assert refused["changes"] == ["No. Your last 2 moves here did not count."]
    assert (follower["changes"], synced["sent"]) == ([], [])


def test_a_duplicate_is_no_failure():
    *_, duplicate = run(Solo().snapshot(), MOVE, rejected("duplicate"))
    assert (duplicate["sent"], duplicate["changes"]) == ([], [])


def test_a_move_from_another_tab_says_what_was_lost_here():
    race = Solo()
    *_, overtaken = run(race.snapshot(), MOVE, race.play("t2-t1"))
    lost = "This seat has moved in another tab. Your last move here did not count."
    assert overtaken["changes"] == ["moved", lost]


def test_a_silent_socket_is_given_up_and_a_missing_race_is_not_retried():
    start = Solo().snapshot()
    *_, pinged, silent = run(start, ("wait", 4999), ("wait", 1))
    assert (pinged["state"], silent["state"]) == ("open", "lost")
    _, gone, later = run(start, ("drop", 4404), ("wait", 60_000))
    assert (gone["state"], later["changes"]) == ("gone", [])


def test_a_refused_line_of_chat_disturbs_neither_moves_nor_a_sync():
    busy = rejected("unavailable", n=None, reason="chat_unavailable", retry_after_ms=700)
    *_, moving, later, _, syncing = run(
        Solo().snapshot(), MOVE, busy, ("wait", 700), rejected("illegal_move"), busy
    )
    assert moving == syncing == {"sent": [], "changes": ["chat_refused"], "state": "open"}
    assert later["sent"] == []
