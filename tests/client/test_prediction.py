"""A seat's position ahead of the server."""

from samedeal.features.games.views import game_view
from samedeal.protocol.to_server import Stop, Undo
from samedeal.rules import GAMES
from tests.client.messages import GAME, Solo, plain
from tests.client.node import call_each

RUN = """(game, undo, seat, steps) => {
  const ahead = new prediction.Prediction(game, undo, { seat, commands: [] });
  const command = (text) =>
    ["undo", "stop", "finish"].includes(text)
      ? { type: text }
      : { type: "move", move: moves.parseMove(text) };
  return steps.map(([method, ...args]) => {
    const answer = method === "add" ? ahead.add(command(args[0])) : ahead[method](...args);
    const { table, score, undoable } = ahead.position;
    const pending = ahead.unacknowledged.map(({ n, type, move }) => `${n} ${move ?? type}`);
    return { answer, board: table.piles, score, undoable, pending };
  });
}"""


def run(seat, *steps, undo="free", game=GAME):
    """What each step returned, and the position after it. A text is a command to play."""
    steps = [("add", step) if isinstance(step, str) else step for step in steps]
    modules = {"prediction": "net/prediction.js", "moves": "rules/moves.js"}
    return call_each(RUN, [(game, undo, seat, steps)], **modules)[0]


def test_a_move_shows_at_once_and_its_card_turns_up_when_confirmed():
    race = Solo()
    start, moved = race.seat(), race.play("t1-t3")
    played, _, confirmed = run(start, "t1-t3", "draw", ("confirm", moved, race.seat()))
    assert (played["board"]["t1"][-1], played["score"]) == ("##", race.seat()["score"])
    assert confirmed["board"]["t1"] == race.seat()["board"]["t1"]
    assert (confirmed["pending"], confirmed["board"]["w"]) == (["2 draw"], ["##"])
    assert confirmed["answer"]["commands"] == []


def test_refills_and_draws_of_three_are_played_ahead_with_their_cards_unknown():
    race, line = Solo(game="canfield", seed="96"), ["t4-f3", "draw", "t2-f1", "draw"]
    start = race.seat()
    confirmations = [("confirm", race.play(move), race.seat()) for move in line]
    steps = run(start, *line, *confirmations, game=plain(game_view(GAMES["canfield"])))
    ahead, first, last = (steps[index]["board"] for index in (3, 4, 7))
    assert (ahead["t4"], ahead["t2"], ahead["w"]) == (start["board"]["r"][-1:], ["##"], ["##"] * 6)
    assert first["t2"] == last["t2"] != ["##"]
    assert (last, steps[3]["score"]) == (race.seat()["board"], race.seat()["score"])


def test_what_the_server_would_refuse_is_not_played():
    steps = run(Solo().seat(), "t1-t2", "undo", "finish", "stop", "draw")
    assert [step["answer"] for step in steps] == [False, False, False, True, False]
    assert steps[-1]["pending"] == ["1 stop"]
    *_, undo = run(Solo("safe").seat(), "t1-t3", "undo", undo="safe")
    assert undo["answer"] is False


def test_an_undo_predicts_the_servers_board_and_score():
    race = Solo()
    *_, undone = run(race.seat(), "t1-t3", "undo")
    race.play("t1-t3")
    race.play(Undo)
    assert all(undone[key] == race.seat()[key] for key in ("board", "score", "undoable"))


def test_no_move_follows_an_undo_to_a_position_that_this_page_never_saw():
    race = Solo()
    race.play("t1-t3")
    start, undone = race.seat(), race.play(Undo)
    steps = run(start, "undo", "draw", ("confirm", undone, race.seat()), "draw")
    assert (steps[1]["answer"], steps[3]["answer"]) == (False, True)


def test_another_tabs_move_drops_what_was_pending():
    race = Solo()
    start, other = race.seat(), race.play("t2-t1")
    *_, last = run(start, "t1-t3", "draw", ("confirm", other, race.seat()))
    assert (len(last["answer"]["commands"]), last["answer"]["certain"]) == (2, True)
    assert (last["pending"], last["board"]) == ([], race.seat()["board"])


def test_a_snapshot_keeps_the_commands_that_still_follow_from_it():
    race = Solo()
    start = race.seat()
    race.play("t1-t3")
    landed = race.seat()
    race.play(Stop)
    _, _, kept, ended = run(start, "t1-t3", "draw", ("restore", landed), ("restore", race.seat()))
    assert (kept["pending"], kept["answer"]["commands"]) == (["2 draw"], [])
    assert (ended["pending"], len(ended["answer"]["commands"])) == ([], 1)


def test_a_snapshot_far_ahead_leaves_the_fate_of_a_command_uncertain():
    race = Solo()
    start = race.seat()
    race.play("draw")
    race.play("draw")
    _, last = run(start, "draw", ("restore", race.seat()))
    assert last["answer"]["certain"] is False
