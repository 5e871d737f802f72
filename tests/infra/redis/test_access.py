"""Certificates that name hosts, and users of ACLs."""

import asyncio
import re
from pathlib import Path
from urllib.parse import quote

import pytest

import samedeal
from samedeal.infra.keys import PARTITIONS, partition_key
from samedeal.infra.redis.database import Unavailable
from samedeal.infra.redis.health import weaknesses
from samedeal.infra.redis.subscriber import Subscriber
from samedeal.infra.redis.url import BadUrl, read_url
from samedeal.live.store import open_store
from tests.faults.certificates import write_certificate
from tests.faults.processes import PASSWORD, Member
from tests.faults.test_urls import cause_of_failure
from tests.faults.topologies import Cluster, Single
from tests.support.manual import DOCS
from tests.support.servers import PATIENCE_S, wait_for

SOURCE = Path(samedeal.__file__).parent
MANUAL = (DOCS / "redis.md").read_text()
REDIS_RULES, SENTINEL_RULES = map(str.split, re.findall(r"ACL SETUSER \w+ on >\w+ (.*)", MANUAL))


def certify(folder, hosts):
    """Give each member a certificate for its host alone. Returns a file that trusts them all."""
    trusted = folder / "trusted.pem"
    pairs = {host: write_certificate(folder / host, host) for host in set(hosts.values())}
    certificates = [folder / "certificate.pem", *(pair[0] for pair in pairs.values())]
    trusted.write_text("".join(each.read_text() for each in certificates))
    for member in hosts:
        member.command("CONFIG", "SET", "tls-ca-cert-file", str(trusted))
    for member, host in hosts.items():
        certificate, key = map(str, pairs[host])
        member.command("CONFIG", "SET", "tls-cert-file", certificate, "tls-key-file", key)
    return trusted


def secure_url(mode, hosts, trusted):
    return f"rediss+{mode}://:{quote(PASSWORD, safe='')}@{hosts}?ssl_ca_certs={trusted}"


async def use_every_primary(url):
    async with open_store(url) as store:
        for partition in PARTITIONS:
            await store.database.call("SET", partition_key(partition, "note"), 1)
        await hear_from_every_primary(store.database)


async def hear_from_every_primary(database):
    subscribed = asyncio.Semaphore(0)
    channels = {partition_key(partition, "news"): print for partition in PARTITIONS}
    listening = asyncio.create_task(
        Subscriber(database.topology, channels, subscribed.release).run()
    )
    async with asyncio.timeout(PATIENCE_S):
        for _ in database.topology.primaries:
            await subscribed.acquire()
    listening.cancel()
    await asyncio.wait([listening])


async def test_a_cluster_announces_addresses_and_its_certificates_name_hosts(tmp_path):
    with Cluster(tmp_path, secure=True) as redis:
        first, second, third = redis.members
        trusted = certify(tmp_path, {first: "localhost", second: "localhost", third: "c.test"})
        url = secure_url("cluster", f"localhost:{first.port}", trusted)

        with pytest.raises(Unavailable) as refused:
            await use_every_primary(url)
        assert f"{third.port} is not for 127.0.0.1 or localhost." in refused.value.cause

        await use_every_primary(f"{url}&ssl_names=b.test,c.test")

        third.command("CONFIG", "SET", "cluster-announce-hostname", "c.test")
        wait_for(lambda: "c.test" in first.command("CLUSTER", "NODES"), "the name to spread")
        await use_every_primary(url)

        # The others now announce "?", since they have no name.
        third.command("CONFIG", "SET", "cluster-announce-hostname", "")
        wait_for(lambda: "c.test" not in first.command("CLUSTER", "NODES"), "the name to go")
        first.command("CONFIG", "SET", "cluster-preferred-endpoint-type", "hostname")
        await use_every_primary(f"{url}&ssl_names=c.test")

        stranger = secure_url("cluster", f"localhost:{first.port}", tmp_path / "certificate.pem")
        assert "certificate verify failed" in await cause_of_failure(f"{stranger}&ssl_names=c.test")


async def test_a_sentinel_announces_addresses_and_has_a_user(tmp_path):
    with Single(tmp_path, secure=True, replicas=1) as redis:
        primary, replica = redis.members
        trusted = certify(tmp_path, {primary: "a.test", replica: "b.test"})
        tls = tmp_path / "certificate.pem", tmp_path / "key.pem"
        watch = [f"sentinel monitor main 127.0.0.1 {primary.port} 1"]
        sentinel = Member(tmp_path / "sentinel", watch, tls, ["--sentinel"])
        try:
            sentinel.start().command("ACL", "SETUSER", "asker", "on", ">a%41", *SENTINEL_RULES)
            url = secure_url("sentinel", f"127.0.0.1:{sentinel.port}/main", trusted)
            assert "sentinel_username or sentinel_password" in await cause_of_failure(url)

            url += "&sentinel_username=asker&sentinel_password=a%2541"
            assert "is not for 127.0.0.1. Give its name" in await cause_of_failure(url)

            async with open_store(f"{url}&ssl_names=a.test,b.test", 1) as store:
                assert await weaknesses(store.database) == []
        finally:
            sentinel.kill()


async def test_the_documented_user_may_check_and_wait_for_replicas(either_redis, tmp_path):
    with Single(tmp_path, replicas=1) as redis:
        for member in redis.members:
            member.command("ACL", "SETUSER", "samedeal", "on", ">secret", *REDIS_RULES)

        async with open_store(redis.url.replace("//", "//samedeal:secret@"), 1) as store:
            await store.players.add("Ann")
            await hear_from_every_primary(store.database)
            await store.database.ask_all("CLIENT", "LIST", "TYPE", "pubsub")
            assert await weaknesses(store.database) == []

        assert [member.command("ACL", "LOG") for member in redis.members] == [[], []]


def test_the_documented_user_is_granted_each_dangerous_command_in_the_source(redis):
    files = (*SOURCE.rglob("*.py"), *SOURCE.rglob("*.lua"))
    source = "".join(each.read_text() for each in files if "private_redis" not in each.parts)
    named = re.findall(r'"([A-Z]+)"(?=(?:,\s*"([A-Z]+)")?)', source)
    commands = {name.lower() for first, second in named for name in (first, f"{first}|{second}")}

    dangerous = {each.decode() for each in redis.command("ACL", "CAT", "dangerous")}

    assert {f"+{each}" for each in commands & dangerous} == set(REDIS_RULES[4:])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("redis://one?ssl_names=one", "must start with rediss"),
        ("rediss://one?ssl_names=*.example.org", "whole host names"),
        ("rediss://one?ssl_names=.example.org", "whole host names"),
        ("rediss://one?ssl_names=one:6379", "whole host names"),
        ("redis+sentinel://one/main?sentinel_username=me", "needs a sentinel_password"),
    ],
)
def test_an_option_that_cannot_work_is_refused(text, cause):
    with pytest.raises(BadUrl, match=cause):
        read_url(text)


def test_only_a_bare_address_may_show_the_certificate_of_another_host_in_the_url():
    url = read_url("rediss+cluster://one,two,10.0.0.3")

    assert url.certificate_names("10.0.0.4") == ["10.0.0.4", "one", "two"]
    assert url.certificate_names("one") == ["one"]
