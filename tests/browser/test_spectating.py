"""Watching a race as it is played, and its overlay."""

import re

from playwright.async_api import expect

from tests.browser.contests import LEADS, racer_rows, shows, tile
from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button
from tests.support.deals import winnable

LAST_OPACITY = """async (png) => {
  const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  return canvas.getImageData(0, 0, image.width, image.height).data.at(-1);
}"""


async def board_of(api, race, seat):
    return (await api.race(race.id))["seats"][seat]["board"]


async def test_a_late_spectator_sees_every_board_move_and_then_the_result(visit, api):
    race = await api.running(["Ann", "<b>Bob</b>"], undo="free")
    ann, bob = race.sockets
    await bob.play(["draw", LEADS])
    page = await visit(f"/r/{race.id}", reduced_motion="no-preference")
    await shows(page, 1, await board_of(api, race, 1))
    await expect(racer_rows(page)).to_contain_text(["<b>Bob</b>", "Ann"])
    await expect(page.get_by_text("1 watching")).to_be_visible()
    await expect(page.get_by_role("log")).to_contain_text("leads.")

    # Drawing level is not enough, but Bob's undo is.
    await ann.play([LEADS])
    await expect(racer_rows(page)).to_contain_text([re.compile("^1 .*Bob"), "2 Ann 5 points"])
    await bob.play(["undo"])
    await expect(racer_rows(page)).to_contain_text(["1 Ann", "-2 points"])
    for seat in (0, 1):
        await shows(page, seat, await board_of(api, race, seat))

    await button(tile(page, 1), "Enlarge").click()
    await expect(page.locator(".tile")).to_have_count(1)
    await button(page, "Show the others").click()
    await expect(page.locator(".tile")).to_have_count(2)

    for socket in race.sockets:
        await socket.play(["stop"])
    await expect(page.get_by_role("heading", level=1)).to_contain_text("won on points")


async def test_a_phone_follows_the_leaders_of_a_crowd_and_keeps_a_picked_racer(visit, api):
    race = await api.running([f"Racer {letter}" for letter in "ABCDEFGHJMK"])
    for seat in (7, 4):
        await race.sockets[seat].play([LEADS])
    page = await visit(f"/r/{race.id}", **PHONE)
    await expect(tile(page, 7)).to_be_in_viewport(ratio=1)
    await expect(tile(page, 4)).to_be_in_viewport(ratio=1)
    await expect(page.locator(".tile")).to_have_count(2)
    await assert_fits_width(page)

    picked = racer_rows(page).get_by_role("button", name="Racer K")
    await picked.press("Enter")
    await expect(tile(page, 10)).to_be_in_viewport()
    await race.sockets[2].play([LEADS, "t1-f1"])
    await race.sockets[10].play([LEADS])
    await expect(tile(page, 2)).to_be_visible()
    await shows(page, 10, await board_of(api, race, 10))
    await expect(racer_rows(page).last).not_to_contain_text("Racer K")
    await expect(picked).to_be_focused()
    await assert_accessible(page, themes=["light"])


async def test_a_sealed_race_shows_progress_and_no_card(visit, api):
    seed, moves = winnable("munger")
    race = await api.running(seed=seed, watch="sealed")
    page = await visit(f"/r/{race.id}", **PHONE)
    await expect(page.get_by_text("sealed until the race ends")).to_be_visible()
    home = (await race.sockets[1].play(moves[:40]))["home"]
    await expect(racer_rows(page).first).to_contain_text(re.compile(f"Bob.* {home} home"))
    await expect(page.locator("[data-home]")).to_have_count(home)
    await expect(page.locator("[data-card]")).to_have_count(0)
    await assert_accessible(page, themes=["dark"])


async def test_a_racer_who_has_ended_is_greeted_and_watches_the_rest(visit, api):
    race = await api.running()
    page = await visit(f"/r/{race.id}", token=race.players[0]["token"])
    await expect(page.locator("[data-table=mine]")).to_be_visible()
    await race.sockets[0].play([LEADS, "stop"])
    await expect(page.locator(".own-result")).to_have_text(
        re.compile(r"You stopped on 5 points\. Waiting for .Bob.\.")
    )
    await race.sockets[1].play(["draw"])
    await shows(page, 1, await board_of(api, race, 1))

    await button(page, "Stream overlay").click()
    await expect(page.get_by_label("Address")).to_have_value(
        f"{api.url}/s/{race.id}/overlay?player={race.players[0]['id']}"
    )
    await assert_accessible(page, themes=["light"])


async def test_the_overlay_is_clear_keeps_its_player_and_follows_the_rematch(visit, api):
    players = [await api.player(name) for name in ("Ann", "Bob", "Cy")]
    lobby = await api.create(players[0], seats=3)
    path = f"{lobby['url']}/overlay?rows=2&player={players[2]['id']}"
    page = await visit(path, color_scheme="dark", viewport={"width": 480, "height": 480})
    await expect(page.get_by_text("0 of 3 ready")).to_be_visible()

    race = await api.start(lobby["id"], players)
    await race.sockets[1].play([LEADS])
    await expect(racer_rows(page)).to_contain_text(["1 Bob 5 points", "2 Cy 0 points"])
    await expect(page.get_by_role("timer")).not_to_have_text("0:00")
    await expect(page.locator("[data-card]")).to_have_count(0)
    assert await page.evaluate(LAST_OPACITY, list(await page.screenshot(omit_background=True))) == 0

    for socket in race.sockets:
        await socket.play(["stop"])
    await expect(page.get_by_text("Final")).to_be_visible()
    rematch = (await api.post(f"/races/{race.id}/rematch", players[0])).json()
    await api.start(rematch["id"], players)
    await expect(racer_rows(page)).to_contain_text(["1 Ann 0 points", "1 Cy 0 points"])


async def test_an_overlay_that_cannot_be_says_why(api):
    race = await api.running()
    wrong = await api.http.get(f"/r/{race.id}/overlay?rows=0")
    assert (wrong.status_code, "from 1 to 64" in wrong.text) == (400, True)
    assert (await api.http.get("/r/nowhere/overlay")).status_code == 404
