"""Undo and autoplay, and how they keep out of each other's way."""

from playwright.async_api import expect

from tests.browser.tables import Wire, deck_with, sit

DECK = deck_with("munger", t1="9H", t2="8S", t3="7H", t4="9D", t5="2H", t7="KD", r="KC 2S AS 8C")


async def munger(visit, api, undo="free", **how):
    return await sit(visit, await api.running(["Ann"], deck=DECK, undo=undo), **how)


async def on_server(api, racer, commands):
    """The racer's seat, once the server has taken so many commands."""
    socket = await api.socket(racer.race_id, racer.player)
    if socket.n < commands:
        await socket.until("moved", "undone", n=commands)
    (seat,) = (await socket.sync())["race"]["seats"]
    assert seat["moves"] == commands
    return seat


async def test_undo_restores_each_earlier_position_at_once(visit, api):
    racer = await munger(visit, api, wire=Wire())
    boards = []
    for number, move in enumerate(["t2-t1", "t3-t1", "t1-t4:2", "r-t1", "r-f4", "f4-t5", "draw"]):
        boards.append((await on_server(api, racer, number))["board"])
        await racer.shows(boards[-1])
        await racer.drag(move)
    await racer.shows((await on_server(api, racer, 7))["board"])
    racer.wire.hold()
    for board in reversed(boards):
        await racer.button("Undo").click()
        assert await racer.board() == board
    await expect(racer.page.locator("[data-score]")).to_have_text("-14")
    racer.wire.release()
    seat = await on_server(api, racer, 14)
    assert (seat["board"], seat["score"]) == (await racer.board(), -14)


async def test_safe_undo_stops_at_a_turned_card_and_outlives_a_reload(visit, api):
    racer = await munger(visit, api, undo="safe")
    await racer.drag("t2-t1")
    await racer.page.keyboard.press("z")
    await racer.is_told("Undo stops at a move that showed a hidden card.")
    board = (await on_server(api, racer, 1))["board"]
    await racer.drag("r-t4")
    await on_server(api, racer, 2)
    await racer.page.reload()
    await racer.button("Undo").click()
    await racer.shows(board)
    await expect(racer.button("Undo")).to_be_disabled()


async def test_one_undo_reverses_a_move_with_the_autoplay_that_it_set_off(visit, api):
    racer = await munger(visit, api, undo="safe", options={"autoplay": True}, clock=True)
    board = await racer.board()
    await racer.drag("r-t1")
    await racer.shows({"f4": ["AS", "2S"]})
    await racer.button("Undo").click()
    await racer.page.clock.run_for(1000)
    assert await racer.board() == board == (await on_server(api, racer, 6))["board"]


async def test_autoplay_leaves_a_card_where_it_was_put_even_after_a_reload(visit, api):
    deck = deck_with("martha", t1="3H", t2="2S", t3="9H", t4="8S", t5="9D")
    race = await api.running(["Ann"], game="martha", deck=deck)
    racer = await sit(visit, race, options={"autoplay": True}, clock=True)
    await racer.shows(f4="2S")
    await racer.drag("f4-t1")
    await racer.page.clock.run_for(1000)
    await racer.shows(t1="2S")
    await race.sockets[0].until("moved", move="f4-t1")

    await racer.page.reload()
    await racer.dealt()
    await racer.click("t4")
    await racer.page.clock.run_for(1000)
    await racer.shows(t1="2S", t5="8S", f4="AS")
