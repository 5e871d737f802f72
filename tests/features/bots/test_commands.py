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
    classes = (samedeal_client.Client, samedeal_client.Racer, samedeal_client.Watcher)
    members = {name for each in classes for name in vars(each) if not name.startswith("_")}
    for name in (*samedeal_client.__all__, *members):
        assert re.search(rf"`(await |async with )?{name}[`(]", DOC), name


async def test_a_bot_that_is_interrupted_gives_up_its_seat(api):
    race = await api.create(await api.player())
    spectator = await api.socket(race["id"])
    async with running(*SAMEDEAL, "bot", api.url + race["url"]) as process:
        await spectator.until("readied")
        process.terminate()
        assert await process.wait() == 130
    assert (await api.race(race["id"]))["seats"] == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["{url}"], "not a race's link"),
        (["http://127.0.0.1:{closed}/r/abc"], "Cannot reach"),
        (["{url}/r/abc"], "no such race"),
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
