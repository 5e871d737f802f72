"""The table on a bad line, across reloads and in two tabs."""

import re

from playwright.async_api import expect

from tests.browser.tables import Racer, Wire, sit

WAKE = "document.dispatchEvent(new Event('visibilitychange'))"
FIVE_MINUTES_FAST = """{
  const Real = Date;
  Date = class extends Real {
    constructor(...given) { super(...(given.length ? given : [Real.now() + 300_000])); }
    static now() { return Real.now() + 300_000; }
  };
}"""


def refusal(message, code, words, retry_after_ms=None):
    fields = {"code": code, "reason": code, "message": words, "retry_after_ms": retry_after_ms}
    return {"type": "rejected", "n": message["n"], "next_n": message["n"], **fields}


def refuse_once(wire, *why):
    def answer(message):
        if message["type"] != "move":
            return None
        wire.answer = lambda _: None
        return refusal(message, *why)

    wire.answer = answer


async def seat_of(api, racer):
    return (await api.race(racer.race_id, racer.player))["seats"][0]


async def test_a_reload_resumes_and_two_tabs_stay_in_step(visit, api):
    race = await api.running()
    first = await sit(visit, race)
    await first.shows({"t1": ["##", "9D", "##", "3H"]}, r="5S")
    await first.click("s")
    await first.shows(w="KH")
    await first.page.reload()
    await first.shows(w="KH")

    second = Racer(await first.page.context.new_page())
    await second.page.goto(first.page.url)
    await second.dealt()
    await second.drag("t1-t3")
    await race.sockets[0].until("moved", n=2)
    await first.shows(t3="3H")
    await first.click("s")
    await race.sockets[0].until("moved", n=3)
    for tab in (first, second):
        await tab.shows((await seat_of(api, first))["board"])


async def test_of_two_tabs_that_move_at_once_the_later_is_rolled_back(visit, api):
    race = await api.running()
    racer = await sit(visit, race, wire=Wire())
    racer.wire.hold()
    await race.sockets[0].play(["draw"])
    await racer.drag("t1-t3")
    await racer.click("s")
    await racer.wire.has_sent(2, "move")
    racer.wire.release()
    await racer.is_told("This seat has moved in another tab.")
    await racer.shows({"w": ["KH"]}, t1="3H")
    await racer.wire.has_sent(1, "sync")
    assert (await seat_of(api, racer))["moves"] == 1


async def test_a_refusal_rolls_back_and_says_why_and_play_goes_on(visit, api):
    race = await api.running()
    racer = await sit(visit, race, wire=Wire())
    board = await racer.board()
    refuse_once(racer.wire, "illegal_move", "Not today.")
    racer.wire.hold()
    await racer.drag("t1-t3")
    await racer.is_told("Not today.")
    assert await racer.board() == board
    # The snapshot that it asks for has not come yet.
    await racer.drag("t2-t1")
    await racer.shows(t1="2S")
    racer.wire.release()
    assert (await race.sockets[0].until("moved", n=1))["move"] == "t2-t1"


async def test_commands_that_the_server_could_not_take_are_sent_again_in_order(visit, api):
    race = await api.running()
    racer = await sit(visit, race, wire=Wire())
    refuse_once(racer.wire, "unavailable", "Try again.", 300)
    await racer.drag("t1-t3")
    await racer.click("s")
    await racer.shows({"w": ["KH"]}, t3="3H")
    assert (await seat_of(api, racer))["moves"] == 2
    await expect(racer.page.locator(".play-notice")).to_be_hidden()


async def test_on_waking_a_dead_socket_is_replaced_and_each_draw_is_played_once(visit, api):
    race = await api.running()
    racer = await sit(visit, race, wire=Wire(), clock=True)
    racer.wire.hold()
    async with racer.at_once():
        await racer.click("s")
        await race.sockets[0].until("moved", n=1)
        racer.wire.go_silent()
        await racer.click("s")
    await race.sockets[1].play(["t1-t3"])
    await racer.page.evaluate(WAKE)
    racer.wire.release()
    await racer.page.clock.run_for(3000)
    await race.sockets[0].until("moved", n=2)
    await expect(racer.page.locator(".play-rivals [data-seat='1'] .figure")).to_have_text("5")
    seat = await seat_of(api, racer)
    await racer.shows(seat["board"])
    assert (seat["moves"], len(seat["board"]["w"])) == (2, 2)

    # Left alone, it keeps the socket busy, for the sake of proxies that drop idle ones.
    racer.wire.sent.clear()
    await racer.page.clock.fast_forward(10_000)
    await racer.wire.has_sent(1, "ping")


async def test_the_clock_is_the_servers_on_a_device_five_minutes_fast(visit, api):
    race = await api.running(time_limit_s=600)
    racer = await sit(visit, race, script=FIVE_MINUTES_FAST)
    starts_at = (await api.race(race.id))["starts_at"]
    earliest = (await race.sockets[0].sync())["now"] - starts_at
    timer = racer.page.get_by_role("timer")
    await expect(timer).not_to_have_text(await timer.inner_text())
    minutes, seconds = map(int, re.findall(r"\d+", await timer.inner_text()))
    latest = (await race.sockets[0].sync())["now"] - starts_at
    assert earliest // 1000 - 1 <= minutes * 60 + seconds <= latest // 1000 + 1
