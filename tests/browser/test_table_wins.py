"""Games with cells, twins, a base rank and draws of three, won by finger on a phone."""

import pytest
from playwright.async_api import expect

from samedeal.rules import GAMES, deal, legal_moves, play, shuffle
from samedeal.rules.moves import written_move
from samedeal.rules.numbered import numbered_deck
from samedeal.rules.playing import finish
from tests.browser import contests
from tests.browser.support import PHONE
from tests.browser.tables import sit

# Deals with short wins, and the solver's moves up to where they can be finished.
WINS = {
    "freecell": (
        {"number": 164},
        """
        t1-t7 t1-t5 t1-t7 t1-f2 t1-t3 t1-f4 t1-f3 t5-f4 t6-f4 t7-t1:3 t4-c1 t4-c2 t4-c3 t2-c4 t6-f4
        t3-f4 t8-t3 t8-t3 t2-t7 t2-t8 t2-f3 t6-t8 t5-f3 c4-t5 t3-t5:2 c2-t8 t7-t8:2 t7-c2 t7-c4
        t6-t1 c1-t4 t8-t6:2 t2-t4 t2-t4 t7-t1:2 t3-t7 t2-t6 t3-t2 c2-t2 t3-t5 t3-c1 t7-t3 t8-t2:4
        t8-t7 t8-f2 t4-t7 c3-t7 t8-t7 t4-t8:3 t4-c2
        """,
    ),
    "canfield": (
        {"seed": "96"},
        """
        t4-f3 r-f4 t2-f1 draw draw draw draw w-t2 w-t3 t4-t3 w-f2 r-f1 r-t2 t3-t4:3 w-f1 draw draw
        w-t3 w-f1 draw draw draw w-t1 w-f1 draw draw w-t3 t4-t3:4 w-t3 w-t2 w-t2 draw w-t4 r-t4 draw
        draw w-t2 draw draw w-t4 draw w-t3 w-t4 w-t3 draw draw draw draw draw w-f2 w-f4 draw w-t1
        w-t1 draw draw w-t2 w-f1 draw draw draw draw w-f1 r-f1 r-t4 r-f2 t3-f2 r-f3 w-f3 draw draw
        draw draw draw draw w-f4 t2-f4 t2-f2 t3-f4 t2-f4 w-t1 w-f3 t3-f3 t2-f3 t3-f4 t3-f3 draw w-f2
        t1-f3 t2-f4 t4-t3 t4-f1 t4-f3 t1-f1 t1-f3 w-t1 t2-t1:2 t3-t2 t3-f4 t3-t4
        """,
    ),
    "klondike-3": (
        {"seed": "80"},
        """
        t7-f1 t7-f2 t3-t1 t7-t1 draw draw draw draw w-f1 draw w-t3 draw w-f1 t7-f1 w-t1 w-t1 t3-t1:2
        t7-t2 draw w-f2 t3-f2 t6-t3 t6-t3 t5-f2 t6-t1 w-t2 t2-t5:3 t4-t2 draw w-f1 w-t7 w-t2 w-t7
        w-t2 w-t3 t7-t3:3 f2-t2 t4-t2 draw draw draw w-t5 draw w-t5 w-t5 w-f4 t1-f4 t2-f4 t2-f2
        t1-t5:3 t1-f1 t1-t6:3 draw draw draw w-t1 t5-t1:10 w-t7 w-t3 t4-t3 t4-f3 draw w-t4 w-t7 w-t4
        draw w-t4 t6-t4:4 t1-t5:2 t1-f2 t5-t1:3 t5-t2 t6-t5
        """,
    ),
    "double-minerva": (
        {"seed": "32"},
        """
        t4-f4 t2-t7 t4-t1 t4-t2 t4-f8 t8-t4 t2-t7:2 t8-t1 t8-t7 t8-f1 r-t7 t5-t7 t7-t6:7 t7-f5 t9-t6
        t2-t9 draw w-f4 t9-t6:2 t7-t9 draw draw w-t9 r-t9 t1-t9:3 draw draw draw w-t8 t6-t8:11 draw
        draw draw w-t1 draw draw w-t1 draw w-t6 draw draw draw draw draw draw w-t4 draw w-f1 draw
        w-f1 w-t5 r-t5 r-f2 t9-f2 t9-f4 draw draw w-f3 draw w-t4 w-t5 t8-f3 t3-f3 w-f3 draw w-t9
        draw draw draw w-t8 draw draw w-t3 t5-t3:4 t5-f5 t5-f6 r-t5 t3-t5:7 r-t4 r-t6 t3-f3 t6-f3
        w-f3 draw w-t4 draw w-f1 draw draw w-f8 draw draw draw draw draw w-f7 t8-f7 t8-f5 t9-f8 r-f7
        r-t5 r-t6 r-f6 w-t2 draw w-t2 w-t3 w-t1 t9-t1:5 t9-t4 w-t9 t1-t9:9 w-t4 draw draw w-f1 draw
        draw w-t2 t6-t2:3 w-t1 draw draw w-f2 draw w-t4 r-t4 r-t7 draw draw w-f4 draw draw draw w-f6
        t8-f2 t9-f6 t4-f2 t5-f6 w-f1 draw w-t3 t1-t3:2 draw w-t7 draw w-t3 w-t3 draw draw draw w-f7
        draw draw w-f8 t9-f4 w-f8 t4-f4 t5-f8 draw draw draw draw w-f5 t8-f5 t8-f2 t9-f6 t4-f2 w-f5
        t6-f4 w-t7 w-f2 draw draw w-t1 draw draw w-f6 draw draw draw draw
        """,
    ),
}


def a_tap_plays(table, move):
    """It goes home, or to the one pile that takes it, or for want of any to the first cell."""
    game = table.game
    ways = [m for m in legal_moves(table) if (m.source, m.count) == (move.source, move.count)]
    if ways[0].target in game.foundations:
        return move == ways[0]
    return [move] == ([way for way in ways if way.target not in game.cells] or ways[:1])


@pytest.mark.parametrize("game_id", WINS)
async def test_taps_and_drags_win_and_the_record_verifies(visit, api, game_id):
    game, (dealing, line) = GAMES[game_id], WINS[game_id]
    number = dealing.get("number")
    deck = numbered_deck(game, number) if number else shuffle(dealing["seed"], game.packs)
    race = await api.running(["Ann"], game=game_id, **{"seed": None} | dealing)
    racer = await sit(visit, race, options={"sound": False}, **PHONE)
    table, tapped, drags = deal(game, deck), None, 0
    for text in line.split():
        move = written_move(text)
        # A second tap on one spot would be the rest of a double click.
        if text == "draw" or (move.source != tapped and a_tap_plays(table, move)):
            await racer.tap(tapped := move.source, max(move.count, 1))
        else:
            await racer.swipe(text)
            drags += 1
        table = play(table, text)
        await racer.shows(table.board())
    assert 10 < drags < len(line.split()) / 2

    await racer.button("Finish").tap()
    await expect(racer.page.locator("[data-screen=result]")).to_contain_text("Replay")
    await racer.page.locator(".move-list button").last.click()
    await contests.shows(racer.page, 0, finish(table).board())
    record = (await api.get(f"/races/{race.id}/record")).content
    assert (await api.post("/verify", content=record)).json()["valid"]
    assert (await api.race(race.id))["standings"][0]["status"] == "won"
