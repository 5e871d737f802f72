"""Cells, twins, a base rank and draws of three at the table."""

from playwright.async_api import expect

from samedeal.rules import GAMES
from tests.browser.support import PHONE
from tests.browser.tables import Wire, deck_with, sit
from tests.client.node import position


async def test_cells_have_keys_and_a_run_that_is_too_long_says_how_many_can_move(visit, api):
    deck = deck_with("freecell", t1="9H 8S 7H", t2="TS", t3="KC KD KH", t4="QC")
    racer = await sit(visit, await api.running(["Ann"], game="freecell", deck=deck), **PHONE)
    await racer.tap("t3")
    await racer.swipe("t3-c1")
    for key in ("Shift+3", "r"):
        await racer.page.keyboard.press(key)
    await racer.shows({"c1": ["KH"], "c2": ["KD"], "c3": [], "c4": ["KC"]})
    await racer.tap("t1", 3)
    await racer.is_told("That run has 3 cards, and the empty cells and piles let only 2 move.")
    await racer.page.keyboard.press("q")
    await racer.is_told("There is no place for the King of hearts.")
    await racer.button("Undo").tap()
    await racer.page.keyboard.press("1")
    await racer.shows(t2="7H")


async def test_the_base_and_the_fan_are_spoken_and_a_covered_card_moves_its_pile(visit, api):
    first = ["9D", "AS", "KH", "2D", "5C"]
    deck = first + [card for card in deck_with("canfield") if card not in first]
    racer = await sit(visit, await api.running(["Ann"], game="canfield", deck=deck), **PHONE)
    await expect(racer.button("clubs foundation: empty, starts with the 9")).to_be_visible()
    await expect(racer.page.locator("[data-pile=f4] .slot")).to_have_attribute("data-wants", "9S")
    await racer.tap("t2")
    await racer.tap("t1", 2)
    await racer.shows({"t3": ["2D", "AS", "KH"]})
    await racer.tap("s")
    drawn = "Drew 3 of diamonds, then 4 of diamonds, then 5 of diamonds."
    await expect(racer.page.get_by_role("log")).to_contain_text(drawn)
    await expect(racer.button("waste: 5 of diamonds, 4 of diamonds, 3 of diamonds")).to_be_visible()


async def test_a_double_click_plays_one_twin_and_keys_reach_the_second_foundation(visit, api):
    race = await api.running(["Ann"], game="double-minerva")
    racer = await sit(visit, race, wire=Wire())
    racer.wire.answer = lambda message: {"type": "watching", "count": 0} if "n" in message else None
    await racer.show(await race.sockets[0].sync(), position("double-minerva", w="AH AH").board())
    await racer.page.mouse.dblclick(*await racer.strip("w"))
    await racer.shows({"w": ["AH"], "f3": ["AH"]})
    for key in ("Shift+w", "f"):
        await racer.page.keyboard.press(key)
    await expect(racer.button("second hearts foundation: Ace of hearts")).to_be_visible()
    await expect(racer.page.get_by_role("log")).to_contain_text("Ace of hearts from waste home.")


async def test_one_pass_in_threes_shows_that_the_aces_never_come_up(visit, api):
    tops = dict(
        zip(GAMES["klondike-3"].tableau, ["2C", "2D", "2H", "2S", "5C", "5D", "5H"], strict=True)
    )
    useless = [rank + suit for rank in "789TJQ" for suit in "CDHS"]
    deck = deck_with("klondike-3", s=" ".join([*useless[:22], "AC", "AS"]), **tops)
    race = await api.running(["Ann"], game="klondike-3", deck=deck)
    racer = await sit(visit, race, clock=True)
    for stuck, draws in ((False, 7), (True, 1), (True, 2)):
        for _ in range(draws):
            await racer.page.keyboard.press("d")
        await expect(racer.page.locator("[data-pile=w] [data-card='##']")).to_have_count(0)
        await racer.page.clock.run_for(1000)
        await expect(racer.page.locator(".play-stuck")).to_be_visible(visible=stuck)
