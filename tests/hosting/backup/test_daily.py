"""The backup that a server makes each day."""

import asyncio
import stat

import pytest
from msgspec.structs import replace
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from samedeal.features.archive.moves import Mover
from samedeal.hosting.backup import daily
from samedeal.hosting.backup.daily import DailyBackups
from samedeal.hosting.backup.file import read_parts
from samedeal.hosting.backup.folder import BackupFolder
from samedeal.hosting.installation import open_installation
from samedeal.infra.backup_status import BackupStatus, backup_status
from samedeal.infra.clock import DAY_MS
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.live.entries import encode
from samedeal.web.config import Config
from tests.records.logs import NOON, eventful


class Site:
    """Its clock stands still. Each attempt is a newly started process's."""

    def __init__(self, redis, store, path):
        self.store, self.folder, self.now = store, BackupFolder(path), NOON
        self.config = Config(redis_url=redis.url, backup_dir=path, backups_kept=2)
        store.clock.now = lambda: self.now
        self.folder.prepare()

    async def attempt(self, days_later=0):
        self.now += int(days_later * DAY_MS)
        return await DailyBackups(self.config, self.store).attempt()

    def files(self):
        return sorted(each.name for each in self.folder.path.iterdir() if each.suffix != ".lock")

    async def status(self):
        return await backup_status(self.store.database)


@pytest.fixture
def site(redis, store, tmp_path, monkeypatch):
    """A thread stands in for the backup's process, which takes a second to start."""
    monkeypatch.setattr(daily._BackupWorkers, "run", staticmethod(asyncio.to_thread))
    monkeypatch.setattr(daily, "configure_logs", lambda as_json: None)
    monkeypatch.setattr(daily, "log", daily.structlog.get_logger())
    return Site(redis, store, tmp_path / "a" / "backups")


def metric(name):
    return REGISTRY.get_sample_value(f"samedeal_backup_{name}")


async def test_one_is_made_each_day_however_often_the_server_starts(site):
    await site.store.players.add("Ann")

    for days_later in (0, 0, 0.25, 0.25, 0.25):
        assert await site.attempt(days_later)

    assert site.files() == [
        "daily-2025-12-25T120000Z.samedeal",
        "daily-2025-12-26T000000Z.samedeal",
    ]
    with site.folder.file(NOON).open("rb") as file:
        assert "sd:{players}:names" in [part.key for part in read_parts(file)]
    modes = [
        stat.S_IMODE(each.stat().st_mode) for each in (site.folder.path, site.folder.file(NOON))
    ]
    assert modes == [0o700, 0o600]


async def test_of_several_processes_one_makes_it(site):
    with capture_logs() as logged:
        assert await asyncio.gather(*(site.attempt() for _ in range(4))) == [True] * 4

    assert [each["event"] for each in logged] == ["backup_made"]


async def test_only_old_backups_and_drafts_of_its_own_are_removed(site):
    others = ["monday.samedeal", ".samedeal-export.partial", "daily-2025-1-01T000000Z.samedeal"]
    others += ["daily-2025-01-01T000000Z.samedeal.keep", "daily-2999-01-01T000000Z.samedeal"]
    for name in (*others, ".daily-crashed.partial"):
        (site.folder.path / name).touch()

    for days_later in (0, 1, 30):
        await site.attempt(days_later)

    kept = [site.folder.file(NOON + days * DAY_MS).name for days in (1, 31)]
    assert site.files() == sorted([*others, *kept])


async def test_a_failure_is_shown_removes_nothing_and_is_made_good(site, redis):
    await site.store.players.add("Ann")
    await site.attempt()
    await site.attempt(days_later=1)
    before, failures, last_good = site.files(), metric("failures_total"), site.now
    daily.LAST_MADE.set(0)
    redis.command("ACL", "SETUSER", "default", "-scan")

    with capture_logs() as logged:
        assert not await site.attempt(days_later=1)

    status = await site.status()
    assert site.files() == before
    assert [(each["event"], each["cause"]) for each in logged] == [
        ("backup_failed", status.failure.cause)
    ]
    assert "'scan'" in status.failure.cause
    assert (status.made_at, status.failure.at) == (last_good, site.now)
    assert metric("failures_total") == failures + 1
    assert metric("last_success_timestamp_seconds") == last_good / 1000

    redis.command("ACL", "SETUSER", "default", "+scan")
    assert await site.attempt()
    assert await site.status() == BackupStatus(site.now, None)


async def test_one_that_lacks_a_lost_copy_pushes_out_none_that_has_it(site, tmp_path):
    archive = tmp_path / "archive"
    site.config = replace(site.config, archive=str(archive), backups_kept=1)
    async with open_installation(site.config.redis_url, archive=str(archive)) as store:
        await Mover(store).put(RaceKeys(new_id()), list(map(encode, eventful().events)))
    await site.attempt()
    [copy] = archive.glob("races/*/*")
    copy.rename(tmp_path / "mislaid")

    assert not await site.attempt(days_later=1)
    assert not await site.attempt(days_later=1)

    assert site.files() == [site.folder.file(NOON).name, "daily.incomplete"]
    assert "samedeal audit" in (await site.status()).failure.cause
    (tmp_path / "mislaid").rename(copy)
    assert await site.attempt()
    assert site.files() == [site.folder.file(site.now).name]


async def test_a_full_redis_is_backed_up(site, redis):
    await site.store.players.add("Ann")
    redis.command("CONFIG", "SET", "maxmemory", 1)

    assert await site.attempt()

    assert site.files() == [site.folder.file(NOON).name]


async def test_a_folder_that_has_gone_is_named(site):
    site.folder.path.rmdir()

    assert not await site.attempt()

    cause = f"Cannot use {site.folder.path}: No such file or directory."
    assert (await site.status()).failure.cause == cause
