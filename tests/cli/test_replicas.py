"""Each command that writes, against a primary with a real replica."""

import asyncio

import pytest

from samedeal.infra.players import BANS, NAMES
from samedeal.infra.redis import barrier
from samedeal.live.store import open_store
from tests.faults.topologies import Single


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with Single(tmp_path_factory.mktemp("replicated"), replicas=1) as running:
        yield running


@pytest.fixture
def ann(redis):
    async def add():
        async with open_store(redis.url) as store:
            return (await store.players.add("Ann")).id

    return asyncio.run(add())


@pytest.fixture
def stalled(redis, ann, monkeypatch):
    monkeypatch.setattr(barrier, "_REPLICA_WAIT_MS", 10)
    redis.members[1].stall()
    yield
    redis.members[1].stall(False)


@pytest.mark.parametrize(
    "command",
    [
        "players rename {ann} Bea",
        "players ban {ann}",
        "players unban {ann}",
        "players erase {ann} --yes",
        "keys",
        "keys --rotate",
        "rebuild",
        "repair",
        "import {backup}",
    ],
)
def test_nothing_is_changed_while_the_replica_is_silent(
    run, redis, ann, stalled, command, tmp_path
):
    backup = tmp_path / "backup"
    assert run("export", backup, "--redis-url", redis.url).status == 0
    words = [word.format(ann=ann, backup=backup) for word in command.split()]

    done = run(*words, "--redis-url", redis.url)

    assert (done.status, done.out) == (2, "")
    assert "Fewer than 1 replicas" in done.err
    assert redis.members[0].command("HGET", NAMES, ann) == "Ann"
    assert not redis.members[0].command("SISMEMBER", BANS, ann)


def test_a_host_can_read_and_can_choose_not_to_wait(run, redis, ann, stalled):
    for command in (["audit"], ["players", "find"], ["players", "ban", ann, "--redis-replicas", 0]):
        assert run(*command, "--redis-url", redis.url).status == 0
    assert redis.members[0].command("SISMEMBER", BANS, ann)


def test_the_servers_setting_counts_a_replica_that_is_not_connected(
    run, redis, ann, stalled, monkeypatch
):
    monkeypatch.setenv("SAMEDEAL_REDIS_REPLICAS", "2")
    assert "Fewer than 2 replicas" in run("players", "ban", ann, "--redis-url", redis.url).err


def test_the_replica_has_a_change_once_the_command_has_ended(run, redis, ann):
    assert run("players", "rename", ann, "Bea", "--redis-url", redis.url).status == 0
    assert redis.members[1].command("HGET", NAMES, ann) == "Bea"
