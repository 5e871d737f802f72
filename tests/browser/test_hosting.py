"""What a race's host can do on its page, and what the others see of that."""

import re
import time

from playwright.async_api import expect

from samedeal.protocol.settings import Settings
from samedeal.race.commands import Remove
from samedeal.race.host import WARNING_MS
from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button, my_table
from tests.browser.tables import Racer, Wire
from tests.browser.test_lobby import lobby_of, racers
from tests.records.logs import Log, stored


def row(page, name):
    return page.get_by_role("list", name="Racers").get_by_role("listitem").filter(has_text=name)


def options_for(page, name):
    return page.get_by_role("button", name=re.compile(f"^Options for .{name}"))


def status(page):
    return page.locator(".lobby-status")


async def idle_race(api, *names, idle_s):
    """A log in which nobody has moved for so long. Ann hosts, and the others race."""
    ann, *others = [await api.player(name) for name in ("Ann", *names)]
    at = round((time.time() - idle_s) * 1000)
    log = Log(Settings("munger", seats=len(others), countdown_s=0), at=at, creator=ann["id"])
    log.start(*(each["id"] for each in others))
    return log, [ann, *others]


async def test_a_host_on_a_phone_removes_locks_readmits_and_hands_the_role_on(visit, api):
    race, [ann, bob] = await lobby_of(api, "Ann", "Bob", host_starts=True)
    host = await visit(race["url"], token=ann["token"], **PHONE)
    guest = await visit(race["url"], token=bob["token"])
    await expect(row(guest, "Ann")).to_contain_text("host")
    await expect(button(host, "Ready")).to_be_in_viewport(ratio=1)
    await options_for(guest, "Ann").click()
    choices = guest.get_by_role("dialog").get_by_role("button")
    await expect(choices).to_have_text(["Report this name", "Close"])
    await button(guest, "Close").click()

    await options_for(host, "Bob").tap()
    await button(host, "Remove").tap()
    await expect(status(guest)).to_contain_text("The host has removed you")
    await guest.reload()
    await expect(status(guest)).to_contain_text("The host has removed you")
    await expect(button(guest, "Join")).to_be_hidden()

    await button(host, "Host options").tap()
    await button(host, "Lock").tap()
    await button(host, "Add a seat").tap()
    await expect(host.get_by_text("1 of 3 seats taken")).to_be_visible()
    await assert_accessible(host)
    await host.get_by_role("button", name="Let back in").tap()
    await expect(status(guest)).to_contain_text("The host has locked this lobby.")
    await expect(button(guest, "Join")).to_be_hidden()
    await button(host, "Unlock").tap()
    await button(guest, "Join").click()
    await expect(button(guest, "Ready")).to_be_visible()
    await expect(button(guest, "Add a bot")).to_be_hidden()

    await button(host, "Host without racing").tap()
    await expect(guest.get_by_text(re.compile("^.Ann. is the host"))).to_be_visible()
    await button(host, "Take a seat").tap()
    await button(guest, "Ready").click()
    await expect(status(guest)).to_have_text("Waiting for one more racer.")
    await button(host, "Ready").tap()
    await expect(status(guest)).to_have_text(re.compile("or for .Ann. to start"))

    await options_for(host, "Bob").tap()
    await button(host, "Make host").tap()
    await expect(guest.get_by_role("alert")).to_have_text("You are the host now.")
    await expect(button(host, "Host options")).to_be_hidden()
    await button(guest, "Host options").click()
    for dialog in ("Host options", "Cancel this race?"):
        await button(guest.get_by_role("dialog", name=dialog), "Cancel the race").click()
    await expect(host.get_by_text("The host cancelled it.")).to_be_visible()
    await expect(guest.get_by_role("dialog")).to_have_count(0)


async def test_the_focus_outlives_news_and_nobody_is_removed_in_anothers_place(visit, api):
    race, [ann, bob, cy] = await lobby_of(api, "Ann", "Bob", "Cy", seats=4)
    dee, page = await api.player("Dee"), await visit(token=ann["token"])
    deaf = False

    def relay(socket):
        socket.connect_to_server().on_message(lambda text: deaf or socket.send(text))

    async def swap(leaver, comer):
        await api.post(f"/races/{race['id']}/leave", leaver)
        await api.join(race["id"], comer)

    await page.route_web_socket(re.compile(r"/ws\?"), relay)
    await page.goto(race["url"])
    await options_for(page, "Cy").focus()
    await swap(bob, dee)
    await expect(racers(page)).to_have_text(["Ann", "Dee", "Cy"])
    await expect(options_for(page, "Cy")).to_be_focused()
    await page.keyboard.press("Enter")
    await expect(button(page, "Remove")).to_be_visible()
    await swap(cy, bob)
    await expect(page.get_by_role("dialog")).to_have_count(0)

    await options_for(page, "Bob").press("Enter")
    deaf = True
    visit.allow("status of 409")
    await swap(bob, cy)
    await button(page, "Remove").press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("nobody was removed")
    assert [seat["name"] for seat in (await api.race(race["id"]))["seats"]] == ["Ann", "Dee", "Cy"]


async def test_a_crowded_lobby_keeps_ready_near_by_keyboard_and_a_removal_in_view(visit, api):
    race, players = await lobby_of(api, *(f"Guest {each}" for each in range(20)), seats=20)
    host = await visit(race["url"], token=players[0]["token"])
    last = await visit(race["url"], token=players[-1]["token"], **PHONE)
    await options_for(host, "Guest 1\\b").press("Tab")
    await expect(button(host, "Ready")).to_be_focused()
    for key in ("Shift+Tab", "ArrowUp", "Enter"):
        await host.keyboard.press(key)
    await button(host, "Remove").press("Enter")
    await expect(last.get_by_text("removed you from this race")).to_be_in_viewport(ratio=1)
    await expect(host.get_by_role("list", name="Racers")).to_be_focused()


async def test_a_rematch_shows_who_is_in_and_a_cancelled_one_leads_back_to_its_series(visit, api):
    first = await api.running(["Ann", "Bob", "Cy"], first_to=2)
    ann, bob, _ = first.players
    await first.sockets[0].play(["t1-t3"])
    for socket in first.sockets:
        await socket.play(["stop"])
    race = (await api.post(f"/races/{first.id}/rematch", ann)).json()
    host = await visit(race["url"] + "#changed", token=ann["token"], **PHONE)
    guest, stranger = await visit(race["url"], token=bob["token"]), await visit(race["url"])
    await expect(host.get_by_text("The host changed the settings.")).to_be_visible()
    await expect(host).to_have_url(race["url"])
    await expect(button(host, "Take my seat")).to_be_in_viewport(ratio=1)
    await expect(button(host, "Next game")).to_be_visible()
    await assert_fits_width(host)
    link = guest.get_by_role("link", name="Race 2 · first to 2")
    await expect(link).to_have_attribute("href", f"/s/{first.id}")
    await expect(status(stranger)).to_contain_text("kept for those who raced last time")
    await expect(stranger.get_by_text(re.compile(r"seats open in [12]:\d\d"))).to_be_visible()
    await expect(button(stranger, "Join")).to_be_hidden()

    await button(host, "Take my seat").tap()
    await options_for(host, "Cy").tap()
    await button(host, "Open this seat").tap()
    await expect(button(stranger, "Join")).to_be_visible()
    await button(guest, "Sit this one out").click()
    await expect(status(guest)).to_contain_text("You are sitting this one out.")
    await expect(host.locator(".readiness")).to_have_text(["not ready", "sits out", "did not come"])
    await assert_accessible(host)

    await api.post(f"/races/{race['id']}/cancel", ann)
    await expect(stranger.get_by_role("link", name="See the series")).to_be_visible()
    news = host.get_by_text("Another race has taken its place.")
    await expect(news).to_be_hidden()
    await button(guest, "Go on with the series").click()
    await expect(news).to_be_visible()
    await expect(row(guest, "Ann")).to_contain_text("1 win")
    await expect(button(guest, "Ready")).to_be_visible()


async def test_an_idle_racer_is_warned_and_answers_by_key_or_by_a_move(visit, api, server):
    log, [ann, bob, cy] = await idle_race(api, "Bob", "Cy", idle_s=70)
    race_id = await stored(server, log)
    pages = [await visit(f"/r/{race_id}", token=each["token"], **PHONE) for each in (bob, cy)]
    host = await visit(token=ann["token"], **PHONE)
    wire = await Wire().attach(host)
    await host.goto(f"/r/{race_id}")
    await expect(host.get_by_text("2 racers have not moved for a minute.")).to_be_in_viewport()
    await button(pages[0], "Menu").tap()
    # The host hears of the warnings and the answers at once, as a tab that was asleep does.
    wire.hold()
    await button(host, "End their runs").tap()
    for page, key in zip(pages, ("Enter", "d"), strict=True):
        await expect(button(page, "I'm here")).to_be_focused()
        await page.keyboard.press(key)
    for page in pages:
        await expect(page.get_by_role("alertdialog")).to_be_hidden()
    race = await api.race(race_id)
    assert (race["host"]["warned"], race["host"]["idled"]) == ({}, [])
    wire.release()
    await expect(host.locator(".host-bar p")).to_have_text("")

    visit.allow("409")
    await button(host, "Host options").tap()
    await host.get_by_role("button", name="End run").first.tap()
    await expect(host.get_by_role("alert")).to_contain_text("idle for a minute")
    await assert_accessible(host)
    await host.get_by_role("button", name="Make host").first.tap()
    await expect(pages[0].locator(".play-notice")).to_have_text("You are the host now.")
    await button(pages[0], "Menu").tap()
    await button(pages[0], "Host options").tap()
    for dialog in ("Host options", "Cancel this race?"):
        await button(pages[0].get_by_role("dialog", name=dialog), "Cancel the race").tap()
    await expect(pages[1].get_by_text("The host cancelled it, so it counts")).to_be_visible()


async def test_a_racer_whose_warning_ran_out_is_told_why_the_run_ended(visit, api, server):
    log, [ann, bob, cy] = await idle_race(api, "Bob", "Cy", idle_s=90)
    log.wait(60_000)
    log.do(ann["id"], Remove(0))
    log.wait(WARNING_MS)
    race_id = await stored(server, log)
    page = await visit(f"/r/{race_id}", token=bob["token"])
    await expect(page.locator(".own-result")).to_contain_text("The host ended your run")
    await (await api.socket(race_id, cy)).play(["stop"])
    await expect(page.locator(".result")).to_contain_text("The host ended your run")


async def test_practice_restarts_from_the_menu_and_from_its_result(visit, api):
    race = await api.running(["Ann"])
    page = await visit(f"/r/{race.id}", token=race.players[0]["token"], **PHONE)
    racer = await Racer(page).dealt()
    deal = await racer.board()
    await race.sockets[0].play(["t1-t3"])
    await button(page, "Menu").tap()
    await expect(button(page, "Host options")).to_be_hidden()
    await button(page, "Restart this deal").tap()
    await expect(page).not_to_have_url(f"/r/{race.id}")
    await racer.shows(deal)

    await (await api.socket(page.url.rpartition("/")[2], race.players[0])).play(["stop"])
    await button(page.locator(".result"), "Restart this deal").tap()
    await expect(my_table(page)).to_be_visible()
    await racer.shows(deal)
