"""`solve` and `odds`."""

import json

import pytest

from samedeal.rules.dealing import deck_text, shuffle
from samedeal.solver.solver import solve
from tests.solver.tables import after, dealt, never
from tests.support.deals import winnable


@pytest.mark.parametrize(
    "deal",
    [
        ("--game", "canfield", "--seed", "1"),
        ("--game", "freecell", "--number", 1),
        ("--game", "double-minerva", "--deck", " ".join(deck_text(shuffle("1", packs=2)))),
    ],
    ids=["seed", "number", "deck"],
)
def test_a_winning_line_passes_verify(run, deal):
    status, out, _ = run("solve", *deal, "--timeout", 100, "--json")
    assert (status, list(json.loads(out))) == (0, ["verdict", "moves"])
    assert json.loads(out)["verdict"] == "winnable"
    assert json.loads(run("verify", "-", *deal, "--json", stdin=out.encode()).out)["won"]


def test_the_moves_for_a_person_win_too(run):
    seed = winnable("martha")[0]
    status, out, _ = run("solve", "--game", "Martha", "--seed", seed, "--timeout", 100)
    heading, _, moves = out.partition("\n")
    assert (status, heading) == (0, f"winnable: these {len(moves.split())} moves win.")
    assert after(dealt("martha", seed), moves.split()).won


def test_lost_and_unknown_are_answers_too(run):
    deck = ",".join(deck_text(shuffle("example")))
    assert run("solve", "--game", "martha", "--deck", deck, "--json") == (
        0,
        '{"verdict":"lost","moves":[]}\n',
        "",
    )
    status, out, _ = run("solve", "--game", "stewart", "--deck", deck, "--timeout", 1e-9)
    assert (status, out.startswith("unknown"), "--timeout" in out) == (0, True, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve --game spider --seed 1", "There is no game 'spider'"),
        ("solve --game martha", "one of --seed, --deck and --number"),
        ("solve --game freecell --number 1 --seed 1", "one of --seed, --deck and --number"),
        ("verify - --game freecell --number 1 --seed 1", "either a seed or a deck, or"),
        ("solve --game martha --number 1", "Only FreeCell has numbered deals"),
        ("verify - --game martha --number 1", "Only FreeCell has numbered deals"),
        ("solve --game freecell --number 0", "from 1 to 2,147,483,647"),
        ("verify - --game freecell --number 2147483648", "from 1 to 2,147,483,647"),
        ("verify - --number 1", "go with --game"),
        ("solve --game double-minerva --deck AS", "has 104 cards"),
        ("solve --game martha --deck AS", "this one has 1"),
        ("solve --game martha --seed 1 --timeout nan", "above 0 and at most 3600"),
        ("solve --game martha --seed 1 --timeout 0", "above 0 and at most 3600"),
        ("odds --game martha --timeout inf", "above 0 and at most 3600"),
        ("odds --game martha --deals 0", "deals"),
        ("odds --game martha --workers 0", "workers"),
    ],
)
def test_bad_input_names_its_cause(run, arguments, cause):
    status, out, err = run(*arguments.split(), stdin=b"t1-t2")
    assert (status, out, cause in err) == (2, "", True)


def test_odds_tally_the_verdicts_of_numbered_seeds(run):
    verdicts = [solve(dealt("munger", f"odds-{number}"), never).verdict for number in (1, 2, 3)]
    arguments = "odds", "--game", "munger", "--deals", 3, "--timeout", 100
    status, out, err = run(*arguments, "--workers", 2, "--json")
    odds = json.loads(out)
    assert (status, err, odds["game"], odds["deals"]) == (0, "", "munger", 3)
    for verdict in ("winnable", "lost", "unknown"):
        assert odds[verdict] == verdicts.count(verdict)


def test_odds_admit_what_was_not_settled(run):
    out = run("odds", "--game", "stewart", "--deals", 1, "--timeout", 1e-9).out
    assert "0.0% to 100.0% of shuffles" in out
    assert out.split()[-3:] == ["unknown", "1", "100.0%"]
