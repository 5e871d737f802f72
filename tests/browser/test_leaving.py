"""What follows when somebody leaves a lobby, or a run ends early."""

import asyncio
import re

from playwright.async_api import expect

from tests.browser.support import button

PAST_THE_REQUEUE_MS = 5000


async def match(api):
    players = [await api.player(name) for name in ("Ann", "Bob")]
    asked = (api.post("/queue", player, json={"game": "martha"}) for player in players)
    return (await asyncio.gather(*asked))[0].json()["race"], players


async def assert_not_queued(page, reason):
    await expect(page.get_by_text(reason)).to_be_visible()
    await page.clock.run_for(PAST_THE_REQUEUE_MS)
    again = button(page, "Find another opponent")
    assert await again.get_attribute("aria-busy") is None
    assert not await page.get_by_role("dialog").count()


async def test_neither_back_nor_a_second_tab_queues_a_player_who_left(visit, api):
    race_id, (ann, bob) = await match(api)
    page, tab, other = [await visit(token=player["token"]) for player in (ann, ann, bob)]
    for each in (page, tab):
        await each.clock.install()
        await each.goto(f"/r/{race_id}")
    await expect(button(tab, "Leave")).to_be_visible()
    await button(page, "Leave").click()
    await page.wait_for_url("**/")
    await page.go_back()
    for each in (page, tab):
        await assert_not_queued(each, "You left before the start.")

    await other.clock.install()
    await other.goto(f"/r/{race_id}")
    await button(other.get_by_role("dialog", name="Quick match"), "Cancel").click()
    await other.goto("/")
    await other.go_back()
    await assert_not_queued(other, "A player left before the start.")


async def test_a_racer_who_has_ended_a_match_is_offered_a_new_opponent(visit, api):
    race_id, players = await match(api)
    race = await api.start(race_id, players)
    await race.sockets[0].play(["stop"])
    page = await visit(f"/r/{race_id}", token=players[0]["token"])
    await button(page, "New opponent").click()
    await button(page.get_by_role("dialog", name="Quick match"), "Cancel").click()
    await race.sockets[1].play(["stop"])


async def test_a_cancelled_lobby_leads_to_a_race_of_its_own_kind(visit, api):
    source = await api.running(["Ann"])
    [ann] = source.players
    await source.sockets[0].play(["stop"])
    ghost = (await api.post(f"/races/{source.id}/ghost", ann)).json()
    lobbies = {
        "Play today's deal": (await api.post("/daily", ann, json={"game": "munger"})).json(),
        "Race the ghost": (await api.post(f"/ghosts/{ghost['id']}/races", ann)).json(),
    }
    page = await visit(token=ann["token"])
    for label, lobby in lobbies.items():
        await api.post(f"/races/{lobby['id']}/leave", ann)
        await page.goto(lobby["url"])
        await expect(page.get_by_text("You left before the start.")).to_be_visible()
        await button(page, label).click()
        await expect(button(page, "Ready")).to_be_visible()
        assert (await api.race(page.url.rpartition("/")[2]))["kind"] == lobby["kind"]


async def test_a_racer_who_has_closed_the_lobby_is_shown_as_away(visit, api):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    race = await api.create(ann)
    for player in (ann, bob):
        await api.join(race["id"], player)
    page, other = [await visit(race["url"], token=player["token"]) for player in (ann, bob)]
    await button(page, "Ready").click()
    readiness = page.locator(".readiness")
    await expect(readiness).to_have_text(["ready", "not ready"])

    await other.goto("/")
    await expect(readiness).to_have_text(["ready", "away"])
    await expect(page.get_by_text(re.compile("Waiting for .Bob., who is away"))).to_be_visible()
    await other.go_back()
    await expect(readiness).to_have_text(["ready", "not ready"])
