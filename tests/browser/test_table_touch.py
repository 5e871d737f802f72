"""Taps and drags."""

import time

import pytest
from playwright.async_api import expect

from tests.browser.support import PHONE
from tests.browser.tables import MINE, Wire, deck_with, sit

DECK = deck_with(
    "munger", t1="9H", t2="8S", t3="KD", t4="9D", t5="7H", t6="AS", t7="2S", s="6D 5D 4D 3D 2D"
)


async def munger(visit, api, **how):
    return await sit(visit, await api.running(["Ann"], deck=DECK), **how)


async def test_taps_count_though_they_slide_come_fast_or_overlap(visit, api):
    racer = await munger(visit, api, wire=Wire(), **PHONE)
    x, y = await racer.strip("t6")
    await racer.touch(("touchStart", (x, y)), ("touchMove", (x + 6, y)), ("touchEnd",))
    await racer.shows(f4="AS")

    racer.wire.hold()
    async with racer.at_once():
        for _ in range(5):
            await racer.tap("s")
    await racer.shows({"w": ["##"] * 5})
    racer.wire.release()
    await racer.shows({"w": ["2D", "3D", "4D", "5D", "6D"]})

    left, right = await racer.strip("t2"), await racer.strip("t7")
    await racer.touch(("touchStart", left), ("touchStart", left, right), ("touchEnd",))
    await racer.shows(t4="8S", f4="2S")
    await racer.wire.has_sent(8, "move")
    assert sum(message["type"] == "move" for message in racer.wire.sent) == 8
    assert await racer.page.evaluate("[visualViewport.scale, scrollY]") == [1, 0]


@pytest.mark.parametrize(
    ("deal", "pile", "uncovered"),
    [({"seed": "6"}, "t3", "JC"), ({"deck": deck_with("munger", r="AH AS")}, "r", "AH")],
)
async def test_a_double_click_plays_one_card(visit, api, deal, pile, uncovered):
    racer = await sit(visit, await api.running(["Ann"], **deal))
    devtools = await racer.page.context.new_cdp_session(racer.page)
    (x, y), began = await racer.strip(pile), time.time()

    async def click(after_s):
        mouse = {"x": x, "y": y, "button": "left", "clickCount": 1, "timestamp": began + after_s}
        for kind in ("mousePressed", "mouseReleased"):
            await devtools.send("Input.dispatchMouseEvent", {"type": kind, **mouse})

    await click(0)
    await racer.shows(**{pile: uncovered})
    await click(0.3)
    assert (await racer.board())[pile][-1] == uncovered
    await click(0.6)
    assert uncovered not in (await racer.board())[pile]


async def test_a_tap_counts_while_cards_are_flying(visit, api):
    racer = await munger(visit, api, reduced_motion="no-preference")
    devtools = await racer.page.context.new_cdp_session(racer.page)
    await devtools.send("Animation.setPlaybackRate", {"playbackRate": 0})
    await racer.click("t2")
    await racer.shows(t4="8S")
    await racer.click("t4")
    await racer.shows(t1="8S")
    assert await racer.card("8S").evaluate("card => card.getAnimations().length") == 1


async def test_a_card_moves_before_the_server_answers_and_only_a_turning_card_waits(visit, api):
    racer = await munger(visit, api, wire=Wire())
    racer.wire.hold()
    await racer.click("t2")
    await racer.click("t5")
    board = await racer.board()
    assert board["t4"][-3:] == ["9D", "8S", "7H"]
    assert board["t2"][-1] == board["t5"][-1] == "##"
    await expect(racer.page.locator("[data-score]")).to_have_text("10")
    racer.wire.release()
    await racer.wire.has_sent(2, "move")
    await expect(racer.page.locator(f"{MINE} [data-pile=t5] > :last-child svg")).to_be_visible()
    assert await racer.board() == (await api.race(racer.race_id, racer.player))["seats"][0]["board"]


async def test_a_drag_keeps_its_grip_shows_its_targets_and_lands_half_over_one(visit, api):
    racer = await munger(visit, api)
    mouse, eight = racer.page.mouse, racer.card("8S")
    box, nine = await eight.bounding_box(), await racer.card("9D").bounding_box()
    grip = (box["x"] + 5, box["y"] + box["height"] - 5)
    await mouse.move(*grip)
    await mouse.down()
    await mouse.move(grip[0] + 20, grip[1] + 10)
    await expect(racer.page.locator(".carried")).to_be_attached()
    assert await eight.bounding_box() == box | {"x": box["x"] + 20, "y": box["y"] + 10}
    targets = racer.page.locator(f"{MINE} .target")
    assert await targets.evaluate_all("all => all.map((it) => it.dataset.card)") == ["9H", "9D"]

    # More of it lies over the King than over the nine, and so does the pointer.
    await mouse.move(nine["x"] - 0.65 * nine["width"] + 5, grip[1])
    await expect(racer.card("9D")).to_contain_class("aimed")
    await mouse.up()
    await racer.shows(t4="8S")
    await expect(targets).to_have_count(0)

    # Any foundation takes a card to its own.
    await racer.drag("t6-f1")
    await racer.shows({"f1": [], "f4": ["AS"]})


async def test_what_the_rules_forbid_goes_back_with_the_reason_and_is_never_sent(visit, api):
    racer = await munger(visit, api, wire=Wire())
    board, box = await racer.board(), await racer.card("8S").bounding_box()
    await racer.drag("t2-t3")
    await racer.is_told("Only a black Queen goes on the King of diamonds, not the 8 of spades.")
    await racer.click("t3")
    await racer.is_told("There is no place for the King of diamonds.")
    await racer.click("r", 3)
    await racer.is_told("Only the top card of the reserve plays.")
    assert (await racer.board(), await racer.card("8S").bounding_box()) == (board, box)
    assert {message["type"] for message in racer.wire.sent} <= {"ping"}
