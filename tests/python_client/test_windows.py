"""The client needs nothing that Windows lacks. No Windows is at hand, so that is taken away."""

import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from samedeal import cli

ROOT = Path(__file__).parents[2]

WINDOWS = {"sys_platform": "win32", "os_name": "nt", "platform_machine": "AMD64"}
INTEL_MAC = {"sys_platform": "darwin", "os_name": "posix", "platform_machine": "x86_64"}

# The standard library imports what it needs of Unix first, as it would its parts for Windows.
WITHOUT_UNIX = """
import asyncio, os, signal, sys
for module in ("fcntl", "grp", "pwd", "resource", "termios", "uvloop"):
    sys.modules[module] = None
del os.fork, os.getuid, signal.SIGHUP, signal.SIGKILL
asyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler
"""
RACE = """
from samedeal_client import Client

async def main():
    async with Client(sys.argv[1], name="Ann") as client:
        race = await client.create("munger", seats=1, seed="example", countdown_s=0)
        async with client.join(race.id) as racer:
            await racer.ready()
            await racer.started()
            await racer.play("t1-t3")
            await racer.stop()
            print((await racer.finished())[0].score)

asyncio.run(main())
"""
COMMAND = "from samedeal.cli import main; main()"


def without_unix(program, *arguments):
    command = [sys.executable, "-c", WITHOUT_UNIX + program, *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_client_races(server):
    assert without_unix(RACE, server.url) == "5\n"


async def test_a_bot_races(api, server):
    race = await api.create(await api.player(), seats=1, time_limit_s=1)
    assert "points" in without_unix(COMMAND, "bot", f"{server.url}/r/{race['id']}")


def test_the_commands_of_a_server_say_that_they_need_unix(monkeypatch, capsys):
    monkeypatch.setattr(
        cli, "sys", SimpleNamespace(platform="win32", argv=["", "serve"], exit=sys.exit)
    )
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    assert "serve needs Linux or macOS" in capsys.readouterr().err


def test_a_record_is_verified():
    assert "Valid" in without_unix(COMMAND, "verify", ROOT / "tests/records/format-1.json")


@pytest.mark.parametrize(
    ("platform", "package", "version"),
    [(WINDOWS, "uvloop", None), (INTEL_MAC, "cryptography", "49")],
)
def test_no_package_is_asked_for_where_it_has_no_wheel(platform, package, version):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for lines in (
        project["dependencies"],
        (ROOT / "deploy/requirements.txt").read_text().splitlines(),
    ):
        asked = [
            each.specifier
            for each in map(Requirement, lines)
            if each.name == package and (not each.marker or each.marker.evaluate(platform))
        ]
        assert not asked if version is None else any(version not in each for each in asked)
