"""Every screen agrees on who is ahead, and the overlay keeps up with its racer."""

import asyncio
import re

from playwright.async_api import expect

from samedeal.race.rulesets import latest_ruleset
from tests.browser.contests import LEADS, racer_rows, tile
from tests.browser.support import PHONE, button, my_table


async def test_level_racers_have_the_same_places_on_every_screen(visit, api):
    race = await api.running(["Ann", "Bob", "Cy"])
    early = await visit(f"/r/{race.id}")
    await expect(racer_rows(early)).to_have_count(3)
    for seat in (2, 0, 1):
        # Further apart than any credit for lag, which could otherwise change who was first.
        await asyncio.sleep(latest_ruleset().credit_a_wait_ms / 1000 + 0.02)
        await race.sockets[seat].play([LEADS])
    late, overlay = await visit(f"/r/{race.id}"), await visit(f"/r/{race.id}/overlay")
    for page in (early, late, overlay):
        await expect(racer_rows(page)).to_contain_text(["1 Cy 5", "2 Ann 5", "3 Bob 5"])
    racer = await visit(f"/r/{race.id}", token=race.players[1]["token"])
    await expect(racer.get_by_text("3rd of 3")).to_be_visible()

    for socket in race.sockets:
        await socket.play(["stop"])
    final = (await api.race(race.id))["standings"]
    assert [(each["place"], each["name"]) for each in final] == [(1, "Cy"), (2, "Ann"), (3, "Bob")]


async def test_a_ghost_that_had_the_score_first_is_ahead_on_the_track(visit, api):
    source = await api.running(["Ann"])
    await source.sockets[0].play([LEADS, "stop"])
    ghost = (await api.post(f"/races/{source.id}/ghost", source.players[0])).json()
    bob = await api.player("Bob")
    race = await api.start(
        (await api.post(f"/ghosts/{ghost['id']}/races", bob)).json()["id"], [bob]
    )
    page = await visit(f"/r/{race.id}", token=bob["token"])
    track = page.get_by_role("list", name="The race").get_by_role("listitem")
    await expect(track.last).to_contain_text("5")
    await race.sockets[0].play([LEADS])
    await expect(track.first).to_contain_text("5")
    await expect(page.get_by_text("2nd of 2")).to_be_visible()


async def test_the_leaders_on_show_are_still_playing(visit, api):
    race = await api.running(["Ann", "Bob", "Cy", "Dee"])
    for socket in race.sockets[:2]:
        await socket.play([LEADS])
    page = await visit(f"/r/{race.id}", **PHONE)
    await expect(tile(page, 0)).to_be_visible()
    for socket in race.sockets[:3]:
        await socket.play(["stop"])
    await expect(page.locator(".tile")).to_have_count(1)
    await expect(tile(page, 3)).to_be_visible()

    await racer_rows(page).get_by_role("button", name="Ann").click()
    await expect(tile(page, 0)).to_be_visible()
    await expect(tile(page, 3)).to_be_visible()


async def test_the_series_score_at_final_counts_that_race(visit, api):
    race = await api.running(undo="free")
    page = await visit(f"/r/{race.id}/overlay")
    for wins in (1, 2):
        await race.sockets[1].play(["draw", "undo", "stop"])
        await race.sockets[0].play(["stop"])
        await expect(page.locator("main")).to_contain_text(
            re.compile(f"Final.*{wins}\N{EN DASH}0", re.S)
        )
        rematch = (await api.post(f"/races/{race.id}/rematch", race.players[0])).json()
        assert rematch["tally"] == (await api.race(race.id))["final_tally"]
        race = await api.start(rematch["id"], race.players)


async def test_the_overlay_follows_new_deal_also_from_an_old_result(visit, api):
    race = await api.running(["Ann"])
    [ann], socket = race.players, race.sockets[0]
    overlay = await visit(f"/r/{race.id}/overlay")
    page, played = await visit(token=ann["token"]), {race.id}
    for _ in range(2):
        await socket.play(["stop"])
        await expect(overlay.get_by_text("Final")).to_be_visible()
        await page.goto(f"/r/{race.id}")
        await button(page, "New deal").click()
        await expect(my_table(page)).to_be_visible()
        await expect(overlay.get_by_text(re.compile(" left"))).to_be_visible()
        race_id = page.url.rpartition("/")[2]
        assert race_id not in played
        played.add(race_id)
        socket = await api.socket(race_id, ann)


async def test_a_racers_overlay_follows_them_to_a_listed_race_and_to_no_private_one(visit, api):
    race = await api.running(["Ann"])
    [ann] = race.players
    await race.sockets[0].play(["stop"])
    page = await visit(f"/r/{race.id}/overlay?player={ann['id']}")
    for name, listed in (("Cy", True), ("Bob", False)):
        lobby = await api.create(ann, listed=listed)
        await api.start(lobby["id"], [ann, await api.player(name)])
    await expect(racer_rows(page)).to_contain_text(["Ann", "Cy"])
