import asyncio
import shutil
import signal
import socket
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.clients import Api, eventually
from tests.support.servers import Server, free_port, is_alive, samedeal, wait_for


def redis_of(server):
    return [each for each in server.children() if is_alive(each) and "-server" in each.name()]


def assert_one_line(result, words):
    assert result.returncode == 2
    assert len(result.stderr.splitlines()) == 1, result.stderr
    assert words in result.stderr


@pytest.mark.parametrize("redis_too", [True, False])
async def test_kill_9_in_mid_race_loses_no_acknowledged_move(tmp_path, redis_too):
    with Server(tmp_path) as server:
        async with Api(server.url) as api:
            race = await api.running(undo="free")
            (old_redis,) = redis_of(server)

            async def play_on(racer):
                with suppress(ConnectionClosed):
                    await racer.play(["draw", "undo"] * 1000)

            async def under_way():
                return all(racer.n > 20 for racer in race.sockets)

            playing = asyncio.gather(*map(play_on, race.sockets))
            await eventually(under_way)
            server.kill(children=redis_too)
            await playing
        server.start()

        async with Api(server.url) as api:
            for before, player in zip(race.sockets, race.players, strict=True):
                after = await api.socket(race.id, player)
                assert after.n in (before.n, before.n + 1)
                assert (await after.command("stop"))["status"] == "stopped"
        wait_for(lambda: not is_alive(old_redis), "the old Redis to end")


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_the_private_redis_and_the_workers_stop_with_the_server(tmp_path, stop):
    with Server(tmp_path / ("deep " * 30), deal_pool=100, may_fork=False) as server:
        wait_for(lambda: len(server.children()) > 2, "a worker to start")
        children = server.children()

        server.process.send_signal(stop)

        assert server.process.wait(30) == 0
        wait_for(lambda: not any(map(is_alive, children)), "its children to end")
    assert "--host 0.0.0.0" in server.output


async def test_a_private_redis_that_dies_is_started_again(tmp_path):
    with Server(tmp_path) as server:
        async with Api(server.url) as api:
            (ann,) = (await api.running(["Ann"])).sockets
            redis_of(server)[0].kill()

            async def played():
                return (await ann.command("draw"))["type"] == "moved"

            await eventually(played)
            assert (await ann.sync())["next_n"] == 2


def test_a_data_folder_in_use_is_refused(server):
    result = samedeal("serve", "--port", 0, SAMEDEAL_DATA_DIR=str(server.data_dir))

    assert_one_line(result, "Another Samedeal server is using")


def test_a_data_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()

    assert_one_line(samedeal("serve", "--port", 0, "--data-dir", tmp_path / "file"), "data folder")


def test_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = samedeal("serve", "--data-dir", tmp_path, SAMEDEAL_PORT=str(busy.getsockname()[1]))

    assert_one_line(result, "is in use")


@pytest.mark.parametrize(
    ("url", "words"),
    [("redis://:secret@127.0.0.1:{port}", "Cannot use Redis"), ("secret", "starts with redis://")],
)
def test_a_redis_that_cannot_be_reached(url, words):
    result = samedeal("serve", "--port", 0, "--redis-url", url.format(port=free_port()))

    assert_one_line(result, words)
    assert "secret" not in result.stderr


def test_without_redis_or_conda_it_names_the_command_to_run(tmp_path):
    nothing = dict.fromkeys(("PATH", "HOME", "XDG_CACHE_HOME"), str(tmp_path))

    result = samedeal("serve", "--port", 0, "--data-dir", tmp_path, **nothing)

    assert_one_line(result, "Redis is not installed. Run: ")


async def test_without_redis_it_has_conda_install_one(tmp_path):
    """The package manager is a stand-in that links to the system's Redis, which is real."""
    redis = shutil.which("redis-server") or shutil.which("valkey-server")
    conda = tmp_path / "micromamba"
    conda.write_text(
        '#!/bin/sh\nPATH=/bin:/usr/bin\necho "$@" > "$0.asked"\n'
        f'mkdir -p "$5/bin" && ln -s "{redis}" "$5/bin/redis-server"\n'
    )
    conda.chmod(0o755)
    alone = dict.fromkeys(("PATH", "HOME", "XDG_CACHE_HOME"), str(tmp_path))

    with Server(tmp_path, env=alone) as server:
        async with Api(server.url) as api:
            assert (await api.http.get("/readyz")).is_success

    assert "--override-channels --channel conda-forge" in conda.with_suffix(".asked").read_text()
    assert "Installing conda-forge's redis-server" in server.output
