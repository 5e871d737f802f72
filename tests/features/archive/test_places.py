"""What `--archive` accepts, the format of a copy, and a real S3-compatible server."""

import gzip
import os
from pathlib import Path

import pytest
from msgspec import msgpack

from samedeal.features.archive.moves import Mover, Outcome
from samedeal.infra.archive import bucket
from samedeal.infra.archive.copies import copy_name, unpack
from samedeal.infra.archive.places import place_at
from samedeal.infra.archive.problems import ArchiveAway, BadArchiveUrl, BadCopy
from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys
from samedeal.live.entries import decode
from samedeal.race.versions import NeedsNewerVersion
from samedeal.records.judge import judge
from tests.support.garage import BUCKET, GARAGE, MISSING, Garage
from tests.support.seasons import finished, open_node

# Written by a server. Never write it anew: archives hold copies like it for ever.
SAMPLE = Path(__file__).with_name("sample")
LOG = finished("ann", "bob")


@pytest.fixture(autouse=True)
def no_aws_variables(monkeypatch):
    for name in [each for each in os.environ if each.startswith("AWS_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def no_client(monkeypatch):
    """These are refused before there is anything that could connect."""
    monkeypatch.setattr(bucket, "S3Store", lambda *_, **__: pytest.fail("a client was made"))


@pytest.fixture(scope="module")
def garage(tmp_path_factory):
    if not GARAGE:
        pytest.skip(MISSING)
    with Garage(tmp_path_factory.mktemp("garage")) as running:
        yield running


@pytest.fixture
def s3(garage, monkeypatch):
    for name, value in garage.environment().items():
        monkeypatch.setenv(name, value)
    return garage


@pytest.mark.parametrize(
    "url", ["/old races", "file:///old%20races", "file://localhost/old races/"]
)
def test_a_folder_can_be_named_in_several_ways(url):
    assert str(place_at(url)) == "/old races"


@pytest.mark.usefixtures("no_client")
@pytest.mark.parametrize(
    "url",
    ["s3://", "s3:/bucket", "s3://key:hunter2@bucket", "s3://bucket?secret=hunter2", "file://old"],
)
def test_a_bad_address_is_refused_and_not_quoted(url):
    with pytest.raises(BadArchiveUrl, match="must be a folder") as refused:
        place_at(url)
    assert "hunter2" not in str(refused.value)


@pytest.mark.usefixtures("no_client")
def test_a_bucket_needs_keys(monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "only-half")

    with pytest.raises(BadArchiveUrl, match="AWS_SECRET_ACCESS_KEY"):
        place_at("s3://bucket")


@pytest.mark.usefixtures("no_client")
@pytest.mark.parametrize(
    "endpoint", ["127.0.0.1:9", "http://me:hunter2@127.0.0.1", "http://127.0.0.1:x"]
)
def test_a_bad_endpoint_is_refused_and_not_quoted(monkeypatch, endpoint):
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "key")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")

    with pytest.raises(BadArchiveUrl, match="AWS_ENDPOINT_URL must be") as refused:
        place_at("s3://bucket")
    assert "hunter2" not in str(refused.value)


def test_a_stored_copy_keeps_its_name_and_opens():
    [file] = SAMPLE.glob("races/*/*")
    keys = RaceKeys(file.name.partition("-")[0])

    entries = unpack(keys.id, file.read_bytes())

    assert SAMPLE / copy_name(keys, bytes(Head().after(entries))) == file
    assert judge(map(decode, entries)).status == "finished"


def test_a_copy_in_a_newer_format_is_not_called_damaged():
    with pytest.raises(NeedsNewerVersion):
        unpack("id", gzip.compress(msgpack.encode(["samedeal-log/2", "id", {}, "more"])))


async def test_a_bucket_keeps_logs_and_tells_a_lost_copy_from_an_outage(s3, redis):
    async with open_node(redis.url, archive=f"s3://{BUCKET}/club/old/") as node:
        kept, lost = await node.play(LOG, LOG)
        for race_id in (kept, lost):
            assert await Mover(node.store).move(RaceKeys(race_id)) is Outcome.MOVED
        [name] = (each["path"] for each in s3.files().list().collect() if lost in each["path"])
        assert name.startswith("club/old/races/")
        s3.files().delete(name)

        with pytest.raises(BadCopy):
            await node.store.logs.read(lost)
        s3.kill()
        with pytest.raises(ArchiveAway):
            await node.store.logs.read(kept)
        s3.start()
        assert await node.store.logs.read(kept) == LOG.events


@pytest.mark.parametrize(
    ("url", "changes", "said"),
    [
        ("s3://no-such-bucket", {}, "NoSuchBucket"),
        (f"s3://{BUCKET}", {"AWS_SECRET_ACCESS_KEY": "hunter2"}, "AccessDenied"),
        (f"s3://{BUCKET}", {"AWS_ACCESS_KEY_ID": "hunter2"}, "AccessDenied"),
    ],
)
async def test_a_bucket_that_refuses_says_why_without_a_key(
    s3, redis, monkeypatch, url, changes, said
):
    for name, value in changes.items():
        monkeypatch.setenv(name, value)
    async with open_node(redis.url, archive=url) as node:
        [race_id] = await node.play(LOG)

        for attempt in (
            node.store.archive.check,
            lambda: Mover(node.store).move(RaceKeys(race_id)),
        ):
            with pytest.raises(ArchiveAway) as refused:
                await attempt()
            assert said in refused.value.cause
            assert not any(
                each in refused.value.cause for each in ("hunter2", s3.key_id, s3.secret)
            )
        assert not (await node.store.logs.locate(RaceKeys(race_id))).archived
