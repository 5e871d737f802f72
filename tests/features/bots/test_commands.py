"""`samedeal bot`, `samedeal demo` and the bot in the docs."""

import asyncio
import re
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import pytest
import typer
from typer.testing import CliRunner

import samedeal_client
from samedeal.cli.bot import bot
from tests.features.tournaments.support import ROUND, cup
from tests.support.clients import Api, eventually
from tests.support.deals import winnable
from tests.support.servers import SAMEDEAL, clean_environment, free_port

DOC = (Path(__file__).parents[3] / "docs" / "bots.md").read_text()


@asynccontextmanager
async def running(*command, **environment):
    process = await asyncio.create_subprocess_exec(
        *command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=clean_environment(**environment),
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.communicate()


async def test_the_bot_in_the_docs_races_the_bot_command(api):
    [program] = re.findall(r"```python\n(.*?)```", DOC, re.DOTALL)
    race = await api.create(await api.player(), seed=winnable("munger")[0])
    link = api.url + race["url"]
    async with (
        running(sys.executable, "-c", program, link) as documented,
        running(*SAMEDEAL, "bot", link, "--level", "expert", "--fast", "--name", "Zoë") as ours,
    ):
        outputs = [await each.communicate() for each in (documented, ours)]

    assert (documented.returncode, ours.returncode) == (0, 0), outputs
    for printed, _ in outputs:
        assert sorted(re.findall("Hasty|Zoë", printed.decode())) == ["Hasty", "Zoë"]
    for seat in (await api.race(race["id"]))["seats"]:
        assert (seat["bot"], seat["level"]) == (True, None)
        assert seat["moves"] > 10


def test_the_docs_name_all_that_is_public_in_the_client():
    names = ("Client", "Racer", "Watcher", "Entrant", "Follower", "Organiser")
    classes = [getattr(samedeal_client, name) for name in names]
    members = {name for each in classes for name in vars(each) if not name.startswith("_")}
    for name in (*samedeal_client.__all__, *members):
        assert re.search(rf"`(await |async with |async for \w+ in )?{name}[`(]", DOC), name


async def test_a_bot_that_is_interrupted_gives_up_its_seat(api):
    race = await api.create(await api.player())
    spectator = await api.socket(race["id"])
    async with running(*SAMEDEAL, "bot", api.url + race["url"]) as process:
        await spectator.until("readied")
        process.terminate()
        assert await process.wait() == 130
    assert (await api.race(race["id"]))["seats"] == []


async def test_the_bot_command_plays_a_whole_tournament_or_withdraws(api):
    event = await cup(api, names=(), rounds=[ROUND | {"seed": winnable("munger")[0]}] * 2)
    command = (*SAMEDEAL, "bot", f"{api.url}/t/{event.id}", "--fast", "--name")
    async with running(*command, "Stayer") as stayer, running(*command, "Leaver") as leaver:
        for process in (stayer, leaver):
            assert b"has entered" in await process.stderr.readline()
        await event.start(1)
        await event.until(lambda view: view["rounds"][0]["status"] == "ended")
        leaver.terminate()
        assert await leaver.wait() == 130
        [rival] = (await event.ask("POST", "/bots")).json()["standings"][2:]
        await event.start(2)
        await event.ask("DELETE", f"/entrants/{rival['player']}")
        printed, _ = await stayer.communicate()

    rows = (await event.view())["standings"]
    assert stayer.returncode == 0
    assert re.findall(r"^\d\. (.*):", printed.decode(), re.MULTILINE) == [r["name"] for r in rows]
    played = {row["name"]: (row["status"], [*map(bool, row["rounds"])]) for row in rows}
    assert played["Stayer"] == ("in", [True, True])
    assert played["Leaver"] == ("withdrawn", [True, False])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["{url}"], "not a race's link"),
        (["http://127.0.0.1:{closed}/r/abc"], "Cannot reach"),
        (["{url}/r/abc"], "no such race"),
        (["{url}/t/abc"], "no such tournament"),
        (["{url}/r/abc", "--token", "{token}"], "a person's"),
    ],
)
def test_the_bot_command_says_why_it_cannot_race(server, arguments, words):
    person = httpx.post(
        f"{server.url}/api/v1/players", trust_env=False, verify=False, timeout=60
    ).json()
    values = {"url": server.url, "closed": free_port(), "token": person["token"]}
    app = typer.Typer()
    app.command()(bot)
    result = CliRunner().invoke(app, [each.format(**values) for each in arguments])
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


async def test_the_demo_opens_a_race_of_four_bots_and_leaves_nothing_behind(tmp_path):
    opened, scratch = tmp_path / "opened", tmp_path / "tmp"
    scratch.mkdir()
    browser = f"sh -c 'echo $0 > {opened}' %s"
    async with running(
        *SAMEDEAL, "demo", "--game", "klondike", BROWSER=browser, TMPDIR=str(scratch)
    ) as demo:

        async def link():
            return opened.exists() and opened.read_text().strip()

        url, _, race_id = (await eventually(link)).partition("/r/")
        async with Api(url) as api:
            race = await api.race(race_id)
        demo.send_signal(signal.SIGINT)
        printed, complaints = await demo.communicate()

    assert race["status"] in ("countdown", "racing")
    assert [seat["level"] for seat in race["seats"]] == ["beginner", "casual", "skilled", "expert"]
    assert (demo.returncode, complaints) == (0, b"")
    assert url + race["url"] in printed.decode()
    assert list(scratch.iterdir()) == []


async def test_the_demo_enters_six_bots_in_a_tournament_that_starts_by_itself():
    async with running(*SAMEDEAL, "demo", "--tournament", "--no-browser") as demo:
        while not (
            link := re.search(r"(http\S+)/t/(\w+)", (await demo.stdout.readline()).decode())
        ):
            assert not demo.stdout.at_eof()
        async with Api(link[1]) as api:
            view = (await api.get(f"/tournaments/{link[2]}")).json()
        demo.send_signal(signal.SIGINT)
        _, complaints = await demo.communicate()

    assert (demo.returncode, complaints) == (0, b"")
    assert [each["bot"] for each in view["standings"]] == [True] * 6
    assert [each["settings"]["game"] for each in view["rounds"]][:2] == ["martha", "munger"]
    assert view["starts_at"]
