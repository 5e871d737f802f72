"""Chat in the lobby, at the table, among spectators and on the result."""

import asyncio
import re

from playwright.async_api import expect

from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button, my_table
from tests.browser.tables import Wire, sit
from tests.features.tournaments.support import cup

OVERLAPS_A_CARD = """(shown) => [...document.querySelectorAll("[data-card]")].some((card) => {
  const [a, b] = [card.getBoundingClientRect(), shown.getBoundingClientRect()];
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
})"""
STOP_CLOCK = "() => { const now = performance.now(); performance.now = () => now; }"
KEYBOARD_OPENS = """(height) => {
  Object.defineProperty(visualViewport, "height", { value: height });
  visualViewport.dispatchEvent(new Event("resize"));
}"""


def chat(page):
    return page.get_by_role("region", name="Chat")


def field(page):
    return chat(page).get_by_role("textbox", name="Message")


def texts(page):
    return page.locator(".chat-lines .chat-text")


def announced(page):
    return page.locator("#chat [aria-live=polite] p")


async def write(page, text):
    await field(page).fill(text)
    await field(page).press("Enter")


async def say(socket, *lines):
    for text in lines:
        await socket.send("chat", text=text)
        await socket.until("chat", text=text)


async def choose(page, text, action):
    await chat(page).get_by_role("listitem").filter(has_text=text).get_by_role("button").click()
    await button(page, action).click()


async def lobby(api):
    """Ann hosts, and Bob sits with her."""
    ann, bob = await api.player("Ann"), await api.player("Bob")
    race_id = (await api.create(ann))["id"]
    for player in (ann, bob):
        await api.join(race_id, player)
    return race_id, ann, bob


async def test_a_visitor_chooses_a_name_and_cannot_pass_for_the_host(visit, api):
    race_id, ann, _ = await lobby(api)
    await say(await api.socket(race_id, ann), "Welcome")
    host, phone = await visit(f"/r/{race_id}", token=ann["token"]), await visit(**PHONE)
    await phone.goto(f"/r/{race_id}")
    await button(phone, "Chat, 1 new message").tap()
    await expect(announced(phone)).to_have_count(0)
    await phone.evaluate(KEYBOARD_OPENS, 300)
    for part in (field(phone), texts(phone)):
        box = await part.bounding_box()
        assert 0 <= box["y"] <= 300 - box["height"]

    text = "<b>https://example.com</b> " + "w" * 200
    await write(phone, text)
    await phone.get_by_role("dialog").get_by_label("Your name").fill("Ann")
    await phone.keyboard.press("Enter")
    for page in (host, phone):
        await expect(texts(page)).to_have_text(["Welcome", text])
    await expect(host.locator(".chat-lines .chat-speaker")).to_have_text(
        ["Ann #1 host", "Ann #3 spectator"]
    )
    await expect(announced(host)).to_have_text([f"\u2068Ann\u2069 #3 (spectator): {text}"])
    await expect(field(phone)).to_have_value("")
    assert await texts(phone).last.evaluate("(p) => p.scrollWidth <= p.clientWidth")
    await assert_fits_width(phone)
    await assert_accessible(phone)


async def test_the_folded_bar_leaves_join_in_sight_in_a_crowded_lobby(visit, api):
    race_id = (await api.create(await api.player(), seats=12))["id"]
    for _ in range(10):
        await api.join(race_id, await api.player())
    page = await visit(f"/r/{race_id}", **PHONE)
    join, bar = await button(page, "Join").bounding_box(), await chat(page).bounding_box()
    assert join["y"] + join["height"] <= bar["y"]


async def test_the_table_keeps_its_keys_and_cards_and_the_draft_comes_back(visit, api):
    race_id, ann, bob = await lobby(api)
    page = await visit(f"/r/{race_id}", token=ann["token"])
    await field(page).fill("Half a tho")
    await page.evaluate(STOP_CLOCK)
    await page.keyboard.press("u")
    mine, theirs = (await api.start(race_id, [ann, bob])).sockets
    await expect(my_table(page)).to_be_visible()
    await expect(chat(page)).to_be_hidden()
    # The rest of the word is no move, and the key after it is.
    await page.keyboard.type("d\nd")
    await page.evaluate("delete performance.now")
    await mine.until("moved", move="draw")

    await theirs.play(["stop"])
    await say(theirs, "The ace is on the left")
    await mine.send("stop", n=2)
    assert (await mine.until("seat_ended", "rejected", n=2))["type"] == "seat_ended"
    await expect(texts(page)).to_have_text(["The ace is on the left"])
    await expect(field(page)).to_have_value("Half a thou")
    await button(page, "Rematch").click()
    await expect(button(page, "Ready")).to_be_visible()
    await expect(texts(page)).to_have_text(["The ace is on the left"])
    await expect(field(page)).to_have_value("Half a thou")


async def test_a_racer_sees_good_luck_clear_of_the_cards_and_is_not_flooded(visit, api):
    race = await api.running(("Ann", "Bob", "Cy"))
    page = (await sit(visit, race, clock=True, **PHONE)).page
    table = await my_table(page).bounding_box()
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 1"))
    await say(race.sockets[1], "Good luck " * 20 + "!", "Again")
    await say(race.sockets[2], "Have fun " * 20 + "!")
    shown = page.locator(".chat-table-line > div")
    await expect(shown).to_contain_text("Have fun")
    await expect(announced(page)).to_contain_text(["Good luck", "Have fun"])
    await expect(announced(page)).to_have_count(2)
    assert not await shown.evaluate(OVERLAPS_A_CARD)
    assert await my_table(page).bounding_box() == table
    await page.clock.run_for(4000)
    await expect(shown).to_be_hidden()


async def test_a_held_line_is_marked_and_its_author_types_on_into_the_result(visit, api):
    race = await api.running(watch="sealed")
    await race.sockets[0].play(["stop"])
    page = await visit(f"/r/{race.id}", token=race.players[0]["token"])
    await expect(chat(page)).to_contain_text("nobody reads your messages until the race ends")
    await write(page, "Hard one")
    await expect(chat(page)).to_contain_text("Held")
    await page.keyboard.type("God")
    await race.sockets[1].play(["stop"])
    await expect(page.locator(".replay .tile").first).to_be_visible()
    await page.keyboard.press("ArrowLeft")
    await page.keyboard.type("o")
    await expect(field(page)).to_have_value("Good")
    await expect(chat(page)).not_to_contain_text("Held")
    await expect(texts(page)).to_have_text(["Hard one"])


async def test_text_outlasts_a_refusal_and_a_lost_socket(visit, api):
    race_id, ann, _ = await lobby(api)
    page = await visit(token=ann["token"])
    wire = await Wire().attach(page)
    await page.goto(f"/r/{race_id}")
    for text, why in (("🂡" * 301, "at most 300"), ("\u200b", "visible character")):
        await write(page, text)
        await expect(chat(page).get_by_role("alert")).to_contain_text(why)
        await expect(field(page)).to_have_value(text)

    other_tab = await api.socket(race_id, ann)
    wire.hold()
    await write(page, "Arrived, unanswered")
    await other_tab.until("chat")
    wire.go_silent()
    await write(page, "Lost on the way")
    await wire.has_sent(3, "chat")
    wire.release()
    await wire.drop()
    await expect(texts(page)).to_have_text(["Arrived, unanswered", "Lost on the way"])
    assert [message["type"] for message in wire.sent].count("chat") == 4


async def test_muting_holds_in_every_tab_until_it_is_undone(visit, api):
    race_id, ann, bob = await lobby(api)
    host = await api.socket(race_id, ann)
    await say(host, "Noise")
    page = await visit(f"/r/{race_id}", token=bob["token"])
    tab = await page.context.new_page()
    await tab.goto(page.url)
    await expect(texts(tab)).to_have_text(["Noise"])
    await choose(page, "Noise", "Mute")
    await expect(texts(tab)).to_have_count(0)
    await say(host, "More noise")
    await write(tab, "Peace")
    await expect(texts(tab)).to_have_text(["Peace"])
    await expect(announced(tab)).to_have_count(0)
    await button(tab, "Chat options").click()
    await tab.get_by_role("button", name="Unmute").click()
    await expect(texts(page)).to_have_text(["Noise", "More noise", "Peace"])


async def test_the_host_deletes_silences_and_turns_chat_off(visit, api):
    race_id, ann, bob = await lobby(api)
    await say(await api.socket(race_id, bob), "Rude", "Ruder")
    host = await visit(f"/r/{race_id}", token=ann["token"])
    guest = await visit(f"/r/{race_id}", token=bob["token"])
    await field(host).focus()
    for key in ("Shift+Tab", "ArrowUp", "Enter"):
        await host.keyboard.press(key)
    await assert_accessible(host, ("light",))
    await button(host, "Delete").press("Enter")
    await expect(texts(guest)).to_have_text(["Ruder"])

    await choose(host, "Ruder", "Silence")
    await expect(chat(guest)).to_contain_text("The host has silenced you.")
    for action, may_write in (("Unsilence", True), ("chat off", False), ("chat on", True)):
        await button(host, "Chat options").click()
        await host.get_by_role("button", name=action).click()
        await expect(field(guest)).to_be_visible(visible=may_write)


async def test_a_reader_who_has_scrolled_up_stays_there(visit, api):
    race_id, ann, bob = await lobby(api)
    theirs = await api.socket(race_id, bob)
    await say(theirs, *(f"{number} " + "word " * 50 + "end" for number in range(6)))
    page = await visit(f"/r/{race_id}", token=ann["token"])
    await expect(texts(page).last).to_be_in_viewport()
    await texts(page).first.scroll_into_view_if_needed()
    before = await texts(page).first.bounding_box()
    await say(theirs, "Newest")
    await expect(button(page, "1 new message")).to_be_visible()
    assert await texts(page).first.bounding_box() == before
    await button(page, "1 new message").click()
    await expect(texts(page).last).to_be_in_viewport()
    await expect(button(page, "1 new message")).to_be_hidden()


async def test_strangers_have_phrases_and_a_lone_player_no_chat(visit, api):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    asks = (api.post("/queue", player, json={"game": "munger"}) for player in (ann, bob))
    match, _ = await asyncio.gather(*asks)
    page = await visit(f"/r/{match.json()['race']}", token=ann["token"], **PHONE)
    await button(page, "Chat").tap()
    await expect(field(page)).to_be_hidden()
    await button(page, "Good luck").tap()
    await expect(button(page, "Chat")).to_contain_text("Good luck")

    solo = (await api.create(ann, seats=1))["id"]
    await api.join(solo, ann)
    await page.goto(f"/r/{solo}")
    await expect(button(page, "Ready")).to_be_visible()
    await expect(chat(page)).to_be_hidden()
    await api.socket(solo)
    await expect(chat(page)).to_be_visible()


async def test_a_writer_is_taken_along_when_the_host_chooses_another_game(visit, api):
    race = await api.running()
    ann, bob = race.players
    for socket in race.sockets:
        await socket.play(["stop"])
    first = (await api.post(f"/races/{race.id}/rematch", bob)).json()["id"]
    await api.join(first, bob)
    page = await visit(f"/r/{first}", token=bob["token"], **PHONE)
    await button(page, "Chat").tap()
    await field(page).fill("Same again")
    second = (await api.post(f"/races/{race.id}/rematch", ann, json={"game": "martha"})).json()
    await page.wait_for_url(re.compile(second["url"]))
    await expect(field(page)).to_be_focused()
    await page.keyboard.type("?")
    await expect(field(page)).to_have_value("Same again?")


async def test_a_tournaments_chat_and_a_draft_go_from_the_table_to_the_lobby(visit, api):
    event = await cup(api)
    ann, bob, _ = event.players
    await say(await event.socket(bob), "Good luck")
    await say(await event.socket(await api.player("Fay")), "Spam")
    organiser = await visit(f"/t/{event.id}", token=event.organiser["token"])
    phone = await visit(f"/t/{event.id}", token=ann["token"], **PHONE)
    await write(organiser, "Welcome")
    await button(phone, "Chat, 3 new messages").tap()
    speakers = phone.locator(".chat-lines .chat-speaker")
    await expect(speakers).to_have_text(["Bob", "Fay spectator", "Olga organiser"])
    await assert_accessible(phone)
    await assert_fits_width(phone)
    await field(phone).fill("Half a th")

    [race] = (await event.start(1))["races"]
    await organiser.goto(f"/r/{race['id']}")
    await choose(organiser, "Spam", "Delete")
    await phone.wait_for_url(f"**/r/{race['id']}")
    await expect(field(phone)).to_have_value("Half a th")
    await expect(speakers).to_have_text(["Bob", "Olga organiser"])
