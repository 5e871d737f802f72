"""What keeps a racer company: hints, rivals, a ghost, sounds and a screen that stays on."""

import re

from playwright.async_api import expect

from tests.browser.tables import MINE, deck_with, sit
from tests.support.clients import eventually

SPIES = """{
  window.tones = 0;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (when) { tones += 1; start.call(this, when); };
  window.locks = 0;
  navigator.wakeLock.request = async () => { locks += 1; return { release() { locks -= 1; } }; };
}"""


async def test_a_hint_points_at_a_move_until_one_is_played(visit, api):
    deck = deck_with(
        "munger", t1="AH", t2="KC", t3="KD", t4="KH", t5="KS", t6="9C", t7="9S", r="9D"
    )
    racer = await sit(visit, await api.running(["Ann"], deck=deck))
    await racer.button("Hint").click()
    await racer.is_told("Hint: Ace of hearts home.")
    await expect(racer.card("AH")).to_contain_class("hinted")
    await racer.click("t1")
    await expect(racer.page.locator(f"{MINE} .hinted")).to_have_count(0)


async def test_in_a_crowd_the_track_shows_the_leader_and_your_nearest_rival(visit, api):
    race = await api.running(["Ann", "Bob", "Cy", "Di", "Ed"])
    racer = await sit(visit, race)
    await expect(racer.button("Hint")).to_have_count(0)
    await race.sockets[4].play(["t1-t3", "t2-t3"])
    await race.sockets[3].play(["t1-t3"])
    racer_rows = racer.page.locator(".play-rivals li")
    await expect(racer_rows).to_have_text(["You0", "Di5", "Ed10"])
    await expect(racer_rows.last).to_contain_class("leads")
    await expect(racer.page.get_by_role("log")).to_contain_text(re.compile("Ed. leads"))
    await expect(racer.page.locator(".play-scoreboard")).to_contain_text("3rd of 5")


async def test_a_ghost_runs_on_the_track(visit, api):
    run = await api.running(["Zoë"])
    await run.sockets[0].play(["t1-t3", "stop"])
    await run.sockets[0].until("finished")
    ghost = (await api.post(f"/races/{run.id}/ghost", run.players[0], json={"seat": 0})).json()
    player = await api.player("Bob")
    race = (await api.post(f"/ghosts/{ghost['id']}/races", player)).json()
    racer = await sit(visit, await api.start(race["id"], [player]))
    await expect(racer.page.locator(".play-rivals li")).to_have_text(
        ["You0", re.compile("Zoë.s ghost5")]
    )


async def test_sounds_can_be_muted_and_the_screen_stays_on_only_while_racing(visit, api):
    race = await api.running(["Ann"])
    racer = await sit(visit, race, script=SPIES)
    page = racer.page
    await racer.click("s")
    await eventually(lambda: page.evaluate("tones === 1 && locks === 1"))
    await racer.button("Menu").click()
    await page.get_by_label("Sounds").uncheck()
    await racer.button("Back to the table").click()
    await racer.click("s")
    await race.sockets[0].until("moved", n=2)
    await race.sockets[0].send("stop", n=3)
    await expect(page.locator("[data-screen=result]")).to_be_visible()
    assert await page.evaluate("[tones, locks]") == [1, 0]
