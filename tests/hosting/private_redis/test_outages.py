"""When the private Redis dies, the log and /readyz say why, and it comes back by itself."""

import asyncio
import json
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.cli.test_serve import redis_of
from tests.hosting.crashes import last_file
from tests.support.clients import Api, eventually
from tests.support.servers import SAMEDEAL, Server


def logged(server, event):
    lines = (json.loads(line) for line in server.output.splitlines() if line.startswith("{"))
    return [line for line in lines if line["event"] == event]


async def readiness(api):
    answer = await api.http.get("/readyz")
    return "ready" if answer.is_success else answer.json()["error"]["message"]


async def answers_until(api, condition):
    """All that /readyz says from now until the condition holds of its latest answer."""
    answers = []

    async def ask():
        answers.append(await readiness(api))
        return condition(answers[-1])

    await eventually(ask)
    return answers


def on_a_small_disk(folder):
    """A command prefix. Only what it runs sees the disk, which goes when that ends."""
    script = 'mount -t tmpfs -o size=4m disk "$0" && exec "$@"'
    prefix = ("unshare", "--map-root-user", "--mount", "sh", "-c", script, folder)
    folder.mkdir()
    with suppress(FileNotFoundError):
        if subprocess.run([*prefix, "true"]).returncode == 0:
            return prefix
    return pytest.skip("This system does not let a user mount a disk.")


async def test_a_full_disk_is_named_steadily_until_there_is_room(tmp_path):
    command = (*on_a_small_disk(tmp_path / "data"), *SAMEDEAL)
    with Server(tmp_path, "--log-format", "json", "--workers", 2, command=command) as server:
        async with Api(server.url) as api:
            race = await api.running(["Ann"], undo="free")
            (ann,) = race.sockets
            filler = Path(f"/proc/{server.process.pid}/root{server.data_dir}/filler")
            with pytest.raises(OSError, match="No space"):
                await asyncio.to_thread(filler.write_bytes, bytes(4 * 2**20))

            while (await ann.command("undo" if ann.n % 2 else "draw"))["type"] != "rejected":
                pass
            acknowledged = ann.n
            naming = await answers_until(api, lambda answer: "disk is full" in answer)
            later = await answers_until(api, lambda _: len(logged(server, "redis_died")) == 3)
            await asyncio.to_thread(filler.unlink)
            await answers_until(api, "ready".__eq__)

            assert (await ann.sync())["next_n"] == acknowledged + 1
            assert (await ann.command("stop"))["status"] == "stopped"

    assert "ready" not in naming
    assert set(later) == {"The private Redis has stopped. Its disk is full."}
    deaths = logged(server, "redis_died")
    assert [each["retry_in_s"] for each in deaths[:3]] == [0.5, 1, 2]
    assert all(f"The disk that holds {server.data_dir} is full" in each["cause"] for each in deaths)


def test_a_server_does_not_start_on_a_full_disk(tmp_path):
    folder = tmp_path / "data"
    fill = ("sh", "-c", 'head -c 4100000 /dev/zero > "$0/filler" && exec "$@"', folder)
    command = [*on_a_small_disk(folder), *fill, *SAMEDEAL, "serve", "--port", "0"]

    done = subprocess.run([*command, "--data-dir", folder], capture_output=True, timeout=60)

    assert done.returncode == 2
    assert f"The disk that holds {folder} is full" in done.stderr.decode()


async def test_a_redis_that_keeps_dying_is_not_ready_until_it_has_outlived_its_runs(tmp_path):
    with Server(tmp_path, "--log-format", "json") as server:
        async with Api(server.url) as api:
            redis_of(server)[0].kill()
            await answers_until(api, lambda _: logged(server, "redis_restarted"))
            assert await readiness(api) == "ready"

            redis_of(server)[0].kill()
            await answers_until(api, lambda answer: "has stopped" in answer)
            answers = await answers_until(api, lambda answer: "keeps stopping" in answer)
            await api.player("Served meanwhile")
            await answers_until(api, "ready".__eq__)

    assert all("signal 9" in answer for answer in answers)
    deaths = logged(server, "redis_died")
    assert [(each["retry_in_s"], "signal 9" in each["cause"]) for each in deaths] == [
        (0.5, True),
        (1, True),
    ]


async def test_a_torn_write_is_removed_before_a_restart_too(tmp_path):
    with Server(tmp_path, "--log-format", "json") as server:
        async with Api(server.url) as api:
            (ann,) = (await api.running(["Ann"])).sockets
            (redis,) = redis_of(server)
            redis.suspend()
            torn = b"*1\r\n$5\r\nMULTI\r\n*1\r\n$7\r\nFLUSHDB\r\n*1\r\n$4\r\nEX"
            with last_file(server.data_dir).open("ab") as file:
                file.write(torn)
            redis.kill()

            await answers_until(api, lambda _: logged(server, "redis_restarted"))

            assert (await ann.command("draw"))["type"] == "moved"
    [copy] = server.data_dir.glob("torn-write-*")
    assert copy.read_bytes().endswith(torn)
    assert str(copy) in logged(server, "redis_notice")[0]["message"]
