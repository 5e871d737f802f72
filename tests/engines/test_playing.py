"""What every player does, in Firefox and in WebKit. tests/browser covers the rest in Chromium."""

from selenium.webdriver import Keys

from samedeal.rules import GAMES, can_finish, deal, play, shuffle
from tests.browser import contests
from tests.faults.processes import Node
from tests.support.clients import Api
from tests.support.deals import winnable

# A drag is costly here, so the middle of a run is played as if on another device.
DRAGS = 10

PLAYED_ON = """() =>
  !document.querySelector(".move-list [aria-current]").textContent.includes("The start")"""


async def race_a_rival(page, api, seed):
    """The visitor joins by a link, and takes seat 1. Returns the race's id and the rival."""
    rival = await api.player("Bob")
    race = await api.create(rival, seed=seed)
    await api.join(race["id"], rival)
    socket = await api.socket(race["id"], rival)
    await socket.send("ready")
    await page.goto(f"{api.url}/r/{race['id']}")
    await page.click_button("Join")
    await page.click_button("Ready")
    await socket.until("started")
    return race["id"], socket


async def test_a_race_is_won_by_dragging_and_then_replayed(page, api):
    seed, moves = winnable("munger")
    table = deal(GAMES["munger"], shuffle(seed))
    race_id, rival = await race_a_rival(page, api, seed)
    await rival.play([*moves[:5], "stop"])
    boards = [table.board()]
    while not can_finish(table):
        table = play(table, moves[len(boards) - 1])
        boards.append(table.board())

    async def drag_from(first):
        await page.shows(boards[first])
        for number in range(first, first + DRAGS):
            await page.play(moves[number])
            await page.shows(boards[number + 1])

    await drag_from(0)
    resume = len(boards) - 1 - DRAGS
    await (await api.socket(race_id, await page.player())).play(moves[DRAGS:resume])
    await drag_from(resume)
    await page.click_button("Finish")

    await page.says("h1", "You won in")
    await page.says("main", "promised to this browser before the start")
    standings = (await api.race(race_id))["standings"]
    assert [(each["seat"], each["status"]) for each in standings] == [(1, "won"), (0, "stopped")]

    await page.goto("about:blank")
    await page.goto(f"{api.url}/r/{race_id}#seat=1&move=20")
    await contests.shows(page, 1, boards[20])
    await page.click_button("Previous move")
    await contests.shows(page, 1, boards[19])
    await page.press(Keys.HOME)
    await contests.shows(page, 1, boards[0])
    await page.click_button("Play")
    await page.wait_for_function(PLAYED_ON)
    await page.press(Keys.END)
    await page.says('.tile[data-seat="1"]', "Won in")


async def test_a_move_made_while_the_server_is_down_arrives_once_it_is_back(page, redis, tmp_path):
    table = deal(GAMES["munger"], shuffle("example"))
    with Node(tmp_path / "node", redis.url) as node:
        async with Api(node.url) as api:
            race_id, _ = await race_a_rival(page, api, "example")
            await page.shows(table.board())

            node.kill()
            await page.says("#link", "Connection lost")
            await page.play("t1-t3")
            node.start()

            table = play(table, "t1-t3")
            await page.shows(table.board())
            await page.play("draw")
            await page.shows(play(table, "draw").board())
            assert await page.text("#link") == ""
            assert (await api.race(race_id))["seats"][1]["moves"] == 2
