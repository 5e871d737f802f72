"""Games with cells, twins, a base rank and draws of three, won by finger on a phone."""

import pytest
from playwright.async_api import expect

from samedeal.rules import GAMES, deal, legal_moves, parse_deck, play, shuffle
from samedeal.rules.moves import written_move
from samedeal.rules.numbered import numbered_deck
from samedeal.rules.playing import finish
from tests.browser import contests
from tests.browser.support import PHONE
from tests.browser.tables import sit

# Deals with short wins, by their settings or their cards, and the moves that lead up to Finish.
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
        """
        9C TC 9S 9H QS KS QD KD QH QC JC JD JS JH TH TD TS 9D 8H 8S 8D 8C 7D 7H 7S 7C 6H 6S 6C 6D 5S
        5C 5H 5D 4H 4D 4C 4S 3D 3C 3H 3S 2C 2H 2S 2D AH AD AC AS KH KC
        """,
        """
        t3-t1 t3-f2 r-f2 t2-f4 t3-f4 t1-t3:2 r-f2 t1-f4 t3-t4:3 t2-t1 t1-t2:2 t3-t1 draw draw draw
        draw draw draw draw draw draw draw draw draw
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
        """
        5H 5C 4C 4D 5S 5D 4S 4D 4S 2D 3C 4H 3H 4C 3S 4H 3H 3D AS 2C 3S 2H 3C 2H 2D 3D AC 2C AH AD 2S
        AH AC AS 2S AD 7S 6C 6S 6D 6C 6S 6H 6H 6D 5D 5H 5S 5C KD KD KH KC KS KC KH KS QC QD QH QS QC
        QH QD QS JC JH JS JS JC JD JH JD TC TD TC TS TD TH TH TS 9D 9S 9D 9C 9H 9S 9C 9H 8C 8S 8D 8H
        8D 8C 8S 8H 7H 7D 7H 7C 7C 7S 7D
        """,
        """
        t5-t4 t2-t8 t6-f1 t3-t2 t7-t6 t9-f6 t1-f1 t1-t3:2 t2-f2 t3-f8 t9-f5 t4-t9:2 t7-f2 t6-t7:3
        t2-f5 t2-f1 t3-t2:3 t9-t3:3 t7-f4 t3-f3 t5-f5 t5-t6 t7-t5:3 t3-f4 t8-t3:2 t4-f3 t4-t9 t9-f3
        t8-f2 t8-t7 draw draw draw draw draw draw draw draw draw draw draw draw draw draw draw draw
        draw draw draw draw draw draw draw draw draw draw draw draw draw draw draw draw draw draw
        draw draw draw draw draw draw draw draw draw draw draw draw draw draw draw draw draw draw
        draw draw draw
        """,
    ),
}


def deck_of(game, settings):
    if "deck" in settings:
        return parse_deck(settings["deck"], game.packs)
    number = settings.get("number")
    return numbered_deck(game, number) if number else shuffle(settings["seed"])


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
    settings = {"deck": dealing.split()} if isinstance(dealing, str) else {"seed": None} | dealing
    race = await api.running(["Ann"], game=game_id, **settings)
    racer = await sit(visit, race, options={"sound": False}, **PHONE)
    table, tapped = deal(game, deck_of(game, settings)), None
    stock = game.has_stock and await racer.strip("s")
    for number, text in enumerate(line.split()):
        move = written_move(text)
        if text == "draw":
            await racer.page.touchscreen.tap(*stock)
            tapped = None
        else:
            await racer.shows(table.board())
            # Every third move is dragged. So is one whose tap would be the rest of a double click.
            if number % 3 and move.source != tapped and a_tap_plays(table, move):
                await racer.tap(tapped := move.source, move.count)
            else:
                await racer.swipe(text)
        table = play(table, text)

    await racer.button("Finish").tap()
    await expect(racer.page.locator("[data-screen=result]")).to_contain_text("Replay")
    await racer.page.locator(".move-list button").last.click()
    await contests.shows(racer.page, 0, finish(table).board())
    record = (await api.get(f"/races/{race.id}/record")).content
    assert (await api.post("/verify", content=record)).json()["valid"]
    assert (await api.race(race.id))["standings"][0]["status"] == "won"
