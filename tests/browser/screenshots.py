"""Takes the README's pictures from a real server: `python -m tests.browser.screenshots`."""

import asyncio
from base64 import b64decode
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import expect

from tests.browser.contests import contest
from tests.browser.support import PHONE, Visitors, chromium, my_table
from tests.records.logs import stored
from tests.support.clients import Api
from tests.support.deals import winnable
from tests.support.servers import Server

IMAGES = Path(__file__).parents[2] / "docs" / "images"
NAMES = ("Keen Hare", "Calm Otter", "Swift Wren")
SECONDS_A_MOVE = 1.2


async def save(page, name, scale=1):
    """As WebP, to keep the repository small."""
    devtools = await page.context.new_cdp_session(page)
    clip = {"x": 0, "y": await page.evaluate("scrollY"), **page.viewport_size, "scale": scale}
    options = {"format": "webp", "quality": 90, "clip": clip}
    shot = await devtools.send("Page.captureScreenshot", options)
    (IMAGES / f"{name}.webp").write_bytes(b64decode(shot["data"]))
    await page.close()


async def mid_race(api, game, moves_made):
    """Played at a person's pace, so that the clock agrees with the boards."""
    seed, line = winnable(game)
    race = await api.running(NAMES[: len(moves_made)], game=game, seed=seed)
    for number, move in enumerate(line[: max(moves_made)]):
        await asyncio.sleep(SECONDS_A_MOVE)
        for socket, made in zip(race.sockets, moves_made, strict=True):
            if number < made:
                await socket.play([move])
    return race


async def table(visit, race, **device):
    page = await visit(f"/r/{race.id}", token=race.players[0]["token"], **device)
    await expect(my_table(page).locator("[data-card]")).to_have_count(52)
    return page


async def replay(visit, api, server):
    players = [(await api.player(name))["id"] for name in NAMES[:2]]
    race_id = await stored(server, contest("munger", players))
    page = await visit(f"/r/{race_id}#seat=0&move=55", color_scheme="dark")
    await expect(page.locator(".playing-card").first).to_be_in_viewport()
    await expect(page.get_by_text("The solver is going through")).to_be_hidden()
    return page


async def main(server):
    async with Api(server.url) as api, chromium() as browser:
        visit = Visitors(browser, server.url)
        home = await visit("/")
        await expect(home.locator("[data-lone-card]")).to_have_count(0)
        await save(home, "home")
        await save(await replay(visit, api, server), "replay")
        munger, martha = await asyncio.gather(
            mid_race(api, "munger", (38, 44, 25)), mid_race(api, "martha", (30, 22))
        )
        await save(await table(visit, munger), "table")
        await save(await table(visit, martha, **PHONE, color_scheme="dark"), "phone", scale=2)
        errors = await visit.close()
        assert not errors, errors


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, Server(folder) as running:
        asyncio.run(main(running))
