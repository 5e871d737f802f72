"""What export and import refuse, and that they then leave everything as it was."""

import asyncio
import gzip
import io
import subprocess
from pathlib import Path

import pytest

from samedeal.cli.export import export
from samedeal.cli.import_ import import_
from samedeal.features.deals.stock import Seeds
from samedeal.hosting.backup.export import write_backup
from samedeal.hosting.backup.file import BackupProblem, read_parts
from samedeal.hosting.backup.restore import claim_empty_redis, is_unfinished
from samedeal.infra.keys import news_channel
from samedeal.infra.redis.subscriber import Subscriber
from samedeal.live.store import open_store
from tests.support.commands import invoke
from tests.support.servers import SAMEDEAL, clean_environment, samedeal

FORMAT_1 = Path(__file__).parent / "format-1.samedeal"
WHOLE = FORMAT_1.read_bytes()
LINES = gzip.decompress(WHOLE).splitlines(keepends=True)


def packed(*lines):
    return gzip.compress(b"".join(lines))


SPOILED = {
    "empty": (b"", "not a Samedeal backup"),
    "unpacked": (b"".join(LINES), "gzip it again"),
    "another archive": (packed(b"\x00" * 9000), "not a Samedeal backup"),
    "a record": (packed(b'{"format": "samedeal-record/1"}\n'), "not a Samedeal backup"),
    "from the future": (packed(b'{"format": "samedeal-backup/3"}\n'), "needs a newer Samedeal"),
    "cut in half": (WHOLE[: len(WHOLE) // 2], "cut short"),
    "an export that failed": (packed(*LINES[:-1]), "cut short"),
    "a line lost": (packed(*LINES[:3], *LINES[4:]), "damaged"),
    "a foreign key": (packed(LINES[0], LINES[1].replace(b"sd:", b"my:"), *LINES[2:]), "damaged"),
    "two in one": (WHOLE + WHOLE, "damaged"),
    "sent as text": (WHOLE.replace(b"\n", b"\r\n"), "damaged|cut short"),
}


@pytest.mark.parametrize("name", SPOILED)
def test_a_spoiled_file_is_named_for_what_it_is(name):
    content, reason = SPOILED[name]

    with pytest.raises(BackupProblem, match=reason):
        list(read_parts(io.BytesIO(content)))


def test_no_cut_and_no_changed_byte_goes_unnoticed():
    after_the_gzip_header = 10
    for at in [*range(after_the_gzip_header, len(WHOLE), 61), len(WHOLE) - 1]:
        for content in (WHOLE[:at], WHOLE[:at] + bytes([WHOLE[at] ^ 0xFF]) + WHOLE[at + 1 :]):
            with pytest.raises(BackupProblem):
                list(read_parts(io.BytesIO(content)))


def test_a_file_without_its_last_byte_writes_nothing(tmp_path, redis):
    (tmp_path / "cut").write_bytes(WHOLE[:-1])

    refused = invoke(import_, tmp_path / "cut", "--redis-url", redis.url)

    assert (refused.exit_code, redis.command("DBSIZE")) == (2, 0)
    assert "cut short" in refused.stderr


@pytest.mark.parametrize("key", ["sd:{players}:names", b"another:\xff"])
async def test_a_redis_with_data_is_left_alone(redis, store, key):
    redis.command("SET", key, 1)
    await Seeds(store.database).add("munger", "fair", "a seed")

    with pytest.raises(BackupProblem, match="already has data"):
        async with claim_empty_redis(store.database):
            pass

    assert redis.command("DBSIZE") == 2


@pytest.mark.parametrize(("served", "other"), [(0, 1), (1, 0)])
async def test_only_the_database_that_a_server_listens_to_is_refused(redis, served, other):
    async def claim(number):
        async with open_store(f"{redis.url}/{number}") as store, claim_empty_redis(store.database):
            assert await is_unfinished(store.database)

    async with open_store(f"{redis.url}/{served}") as server:
        subscribed = asyncio.Event()
        handlers = {news_channel(0, server.node): print}
        listening = asyncio.create_task(
            Subscriber(server.database.topology, handlers, subscribed.set).run()
        )
        await subscribed.wait()

        await claim(other)
        with pytest.raises(BackupProblem, match=r"this Redis database\. Stop it first"):
            await claim(served)
        redis.command("ACL", "SETUSER", "default", "-client|list")
        with pytest.raises(BackupProblem, match=r"Stop it first.*CLIENT LIST"):
            await claim(other)

        listening.cancel()
        await asyncio.wait([listening])


def test_an_import_that_failed_is_not_served_and_can_be_run_again_from_a_pipe(redis):
    storage = ("--redis-url", redis.url)
    redis.command("ACL", "SETUSER", "default", "-xadd")
    failed = invoke(import_, FORMAT_1, *storage)
    redis.command("ACL", "SETUSER", "default", "+xadd")

    served = samedeal("serve", "--port", 0, *storage)
    again = subprocess.run(
        [*SAMEDEAL, "import", "-", *storage], input=WHOLE, env=clean_environment(), timeout=120
    )

    assert (failed.exit_code, served.returncode, again.returncode) == (2, 2, 0)
    assert "has not finished" in served.stderr
    assert redis.command("LLEN", "sd:{signing}:keys") == 2


def test_an_earlier_backup_survives_a_slip_and_a_failure(tmp_path, redis):
    backup = tmp_path / "backups" / "monday"
    backup.parent.mkdir()
    backup.write_bytes(WHOLE)
    redis.command("SET", "sd:{x}:key", 1)
    redis.command("ACL", "SETUSER", "default", "-get")

    slip = invoke(export, backup, "--redis-url", redis.url)
    failure = invoke(export, backup, "--force", "--redis-url", redis.url)

    assert (slip.exit_code, failure.exit_code) == (2, 2)
    assert "--force" in slip.stderr
    assert "Cannot use Redis" in failure.stderr
    assert [each.read_bytes() for each in backup.parent.iterdir()] == [WHOLE]


async def test_a_cluster_that_is_moving_a_slot_is_not_exported(cluster):
    source, target = cluster.members[:2]
    source.command("CLUSTER", "SETSLOT", 0, "MIGRATING", target.command("CLUSTER", "MYID"))

    async with open_store(cluster.url) as store:
        with pytest.raises(BackupProblem, match="moving slots"):
            await write_backup(store, io.BytesIO())
