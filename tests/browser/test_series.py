"""From one result to the next race, and the page and the overlay that follow a series."""

import re

from playwright.async_api import expect

from tests.browser.contests import racer_rows
from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button
from tests.features.series.test_rematches import finish, finished, rematch


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def chips(page, name):
    return page.get_by_role("list", name=name).get_by_role("listitem")


async def lobby_of(page, api):
    await expect(page.locator("#screen")).to_have_attribute("data-screen", "lobby")
    return await api.race(page.url.partition("#")[0].rpartition("/")[2])


async def first_wins(running):
    """On any deal that has a stock, since an undo costs points."""
    for socket in running.sockets[1:]:
        await socket.play(["draw", "undo", "stop"])
    await running.sockets[0].play(["stop"])


async def test_a_host_who_does_not_race_changes_the_game_and_a_racer_sits_it_out(visit, api):
    host, ann, bob, cy = [await api.player(name) for name in ("Host", "Ann", "Bob", "Cy")]
    first = await api.create(host, seats=3, first_to=2, undo="free", time_limit_s=45)
    await finish(await api.start(first["id"], [ann, bob, cy]), winner=2)
    phone = await visit(first["url"], token=cy["token"], **PHONE)
    desk = await visit(first["url"], token=host["token"])
    await expect(button(phone, "Rematch")).to_be_visible()
    await expect(button(phone, "Next game")).to_be_hidden()

    await button(desk, "Next game").click()
    await desk.locator("[name=game]").select_option("Klondike")
    async with desk.expect_request("**/rematch") as asked:
        await button(desk, "Go to the lobby").click()
    assert (await asked.value).post_data_json == {"game": "klondike", "host_starts": True}
    second = await lobby_of(desk, api)
    assert second["seats"] == []

    await api.join(second["id"], ann)
    await expect(phone.get_by_text("The game is Klondike. Your seat is kept")).to_be_visible()
    await button(phone, "Sit this one out").tap()
    await expect(chips(phone, "Who is in")).to_have_text(
        ["Ann away", "Bob not here yet", "Cy sits out"]
    )
    await expect(button(phone, "Take a seat")).to_be_in_viewport(ratio=1)
    await assert_accessible(phone)

    await button(desk, "Next game").click()
    await desk.get_by_role("spinbutton", name="Racers").fill("2")
    await button(desk, "Change the race").click()
    await expect(desk).not_to_have_url(second["url"])
    second = await lobby_of(desk, api)
    assert (second["game"], [seat["name"] for seat in second["seats"]]) == ("klondike", ["Ann"])
    running = await api.start(second["id"], [ann, bob])
    await link(phone, "Watch the rematch").tap()
    await first_wins(running)
    await expect(phone.get_by_role("heading", name="Race 2 · first to 2")).to_be_visible()
    await expect(chips(phone, "Wins")).to_have_text(["Ann 1", "Cy 1 (sat out)", "Bob 0"])
    await assert_fits_width(phone)

    # Both seats are kept for others, so Cy is refused one, and watches.
    visit.allow("409")
    await button(phone, "Rematch").tap()
    third = await lobby_of(phone, api)
    assert (third["series"]["number"], third["seats"]) == (3, [])
    await first_wins(await api.start(third["id"], [ann, bob]))
    await desk.go_back()
    await link(desk, "Go to the current race").click()
    await expect(desk.get_by_text(re.compile("Ann. won the series"))).to_be_visible()
    await button(desk, "Start a new series").click()
    fresh = await lobby_of(desk, api)
    assert (fresh["series"]["id"], fresh["tally"], fresh["seats"]) == (fresh["id"], {}, [])


async def test_the_page_and_the_overlay_follow_every_turn_of_a_series(visit, api):
    first = await finished(api, ("Ann", "Bob"), first_to=2, undo="free")
    ann, bob = first.players
    page = await visit(f"/s/{first.id}", **PHONE)
    overlay = await visit(f"/s/{first.id}/overlay")
    await expect(overlay.locator("#series")).to_have_text(re.compile("Ann. 0\N{EN DASH}1 .Bob"))

    await rematch(api, first.id, bob)
    await expect(overlay.get_by_text("Race 2 · first to 2")).to_be_visible()
    cancelled = (await rematch(api, first.id, ann, game="martha")).json()
    await expect(overlay.get_by_role("heading")).to_have_text("Martha")
    await expect(page.get_by_text("Race 2 · Martha")).to_be_visible()
    await api.post(f"/races/{cancelled['id']}/cancel", ann)
    await expect(overlay.get_by_text("Final")).to_be_visible()

    second = (await rematch(api, first.id, ann, game="klondike")).json()
    running = await api.start(second["id"], first.players)
    await expect(overlay.get_by_role("heading")).to_have_text("Klondike")
    running.sockets.reverse()
    await first_wins(running)
    await expect(overlay.locator("#series")).to_contain_text("wins the series 2\N{EN DASH}0")
    await expect(page.get_by_role("heading", level=1)).to_have_text(
        "Bob won the series 2\N{EN DASH}0"
    )
    await expect(link(page, "Replay race 2")).to_have_attribute("href", second["url"])
    await assert_accessible(page)
    await assert_fits_width(page)

    third = (await rematch(api, second["id"], bob)).json()
    await api.start(third["id"], first.players)
    await expect(overlay.get_by_text("Race 1 · first to 2")).to_be_visible()
    await overlay.reload()
    await expect(overlay.get_by_text(re.compile(" left"))).to_be_visible()
    await expect(racer_rows(overlay)).to_have_count(2)
    await expect(link(page, "A new series")).to_be_visible()
    await link(page, "Go to the current race").tap()
    await expect(page).to_have_url(third["url"])
