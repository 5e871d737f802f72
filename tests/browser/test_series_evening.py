"""Three friends play a whole series by the pages' own buttons, and the server dies on the way."""

import asyncio

from playwright.async_api import expect

from tests.browser.support import PHONE, button, my_table
from tests.browser.test_chat import chat, field, texts, write
from tests.browser.test_hosting import options_for, row, status
from tests.browser.test_series import chips, link
from tests.support.servers import Server, wait_for

TIP = "The ace is under the king"


async def join(page, name):
    await page.get_by_label("Your name").fill(name)
    await button(page, "Join").click()
    await expect(button(page, "Ready")).to_be_visible()


async def stop(page):
    await button(page, "Stop").click()
    await button(page.get_by_role("dialog"), "Stop").click()
    await expect(my_table(page)).to_be_hidden()


async def fall_behind(page):
    """On any deal that has a stock, since an undo costs points."""
    await expect(my_table(page)).to_be_visible()
    await page.keyboard.press("d")
    await button(page, "Undo").click()


def frames_of(page):
    """All that the page's sockets receive from here on."""
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    return frames


async def test_a_first_to_two_series_over_two_games(visit, tmp_path):
    with Server(tmp_path) as server:
        site = {"base_url": server.stocked().url}
        ann = await visit("/", **site)
        await button(ann, "Custom race: Munger").click()
        await ann.get_by_text("More settings").click()
        for name, value in (("seats", "3"), ("first_to", "2"), ("countdown_s", "0")):
            await ann.locator(f"[name={name}]").fill(value)
        await ann.locator("[name=undo]").select_option("free")
        await button(ann, "Create race").click()
        await expect(button(ann, "Ready")).to_be_visible()
        bob, stranger = await visit(ann.url, **site), await visit(ann.url, **site)
        await join(bob, "Bob")
        await join(stranger, "Eve")

        # A stranger has taken Cy's seat, and is removed.
        cy = await visit(ann.url, **site, **PHONE)
        await button(cy, "Chat").tap()
        await write(cy, "No seat for me?")
        await cy.get_by_role("dialog").get_by_label("Your name").fill("Cy")
        await cy.keyboard.press("Enter")
        await expect(texts(ann)).to_have_text(["No seat for me?"])
        await options_for(ann, "Eve").click()
        await button(ann, "Remove").click()
        await expect(status(stranger)).to_contain_text("The host has removed you")
        await expect(chat(stranger)).to_contain_text("The host has removed you")
        await expect(field(stranger)).to_be_hidden()
        await stranger.close()
        await button(cy, "Chat").tap()
        await expect(cy.get_by_label("Your name")).to_have_value("Cy")
        await button(cy, "Join").tap()

        # Bob wins the first race.
        for page in (ann, bob, cy):
            await button(page, "Ready").click()
        for page in (ann, cy):
            await fall_behind(page)
        for page in (ann, cy, bob):
            await stop(page)

        # He presses Rematch before the host has picked another game, and Cy sits it out.
        heard = frames_of(bob)
        await button(bob, "Rematch").click()
        await expect(row(bob, "Bob")).to_contain_text("1 win")
        await button(ann, "Next game").click()
        await ann.locator("[name=game]").select_option("Klondike")
        await button(ann, "Go to the lobby").click()
        await expect(bob.get_by_role("heading", level=1)).to_have_text("Klondike")
        await expect(cy.get_by_text("The game is Klondike.")).to_be_visible()
        await button(cy, "Sit this one out").tap()
        await expect(cy.get_by_text("You are sitting it out.")).to_be_visible()
        await link(cy, "Watch").tap()
        for page in (bob, ann):
            await button(page, "Ready").click()
        await expect(status(ann)).to_contain_text("All are ready. Start now")
        await button(ann, "Start now").click()

        # Cy sees the cards, and passes one on. Then the server and its Redis are killed.
        await expect(cy.locator(".spectate")).to_be_visible()
        await cy.locator(".chat-toggle").tap()
        await write(cy, TIP)
        await expect(texts(cy)).to_have_text(["No seat for me?", TIP])
        await expect(chat(cy)).not_to_contain_text("Sending")
        visit.allow("ERR_CONNECTION_|WebSocket connection")
        server.kill()
        for page in (ann, bob, cy):
            await expect(page.locator("#link")).to_contain_text("Reconnecting")
        await asyncio.to_thread(server.start)
        for page in (ann, bob, cy):
            await expect(page.locator("#link")).to_be_empty()

        # Each racer reads it only once their own run has ended.
        await fall_behind(ann)
        await stop(ann)
        await expect(texts(ann)).to_have_text(["No seat for me?", TIP])
        await asyncio.to_thread(wait_for, lambda: "seat_ended" in "".join(heard), "Bob to hear")
        assert any("No seat for me?" in frame for frame in heard)
        assert not any(TIP in frame for frame in heard)
        await stop(bob)
        await expect(texts(bob)).to_have_text(["No seat for me?", TIP])

        await expect(bob.get_by_text("You won the series.")).to_be_visible()
        await button(cy, "Chat").tap()
        await expect(chips(cy, "Wins").first).to_have_text("Bob 2")
        await expect(chips(cy, "Wins").filter(has_text="Cy")).to_have_text("Cy 0 (sat out)")
        await link(cy, "The whole series").tap()
        await expect(cy.get_by_role("heading", level=1)).to_contain_text("Bob won the series")
        for race in ("Race 1 · Munger", "Race 2 · Klondike"):
            await expect(cy.get_by_text(race)).to_be_visible()
        for page in (ann, bob, cy):
            await page.close()
