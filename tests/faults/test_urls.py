"""Redis URLs, and what a host is told when one leads nowhere."""

from urllib.parse import quote

import pytest

from samedeal.infra.redis.database import Unavailable
from samedeal.infra.redis.url import BadUrl, read_url
from samedeal.infra.tokens import token_hash
from samedeal.live.store import open_store
from tests.faults.processes import PASSWORD, Member
from tests.faults.topologies import Single


@pytest.mark.parametrize(
    ("text", "seeds", "service", "options"),
    [
        ("redis://one", [("one", 6379)], None, {}),
        (" redis://[::1]:7000/3\r\n", [("::1", 7000)], None, {"db": 3}),
        ("rediss://me:a%2Fb@one", [("one", 6379)], None, {"username": "me", "password": "a/b"}),
        ("redis://:a@b,c@one", [("one", 6379)], None, {"password": "a@b,c"}),
        ("redis+cluster://one:7000,two/0", [("one", 7000), ("two", 6379)], None, {"db": 0}),
        ("redis+sentinel://one,two:1/main/2", [("one", 26379), ("two", 1)], "main", {"db": 2}),
        ("unix:///run/a%20b.sock?db=1", [("/run/a b.sock", 0)], None, {"db": 1}),
    ],
)
def test_a_url_is_read(text, seeds, service, options):
    url = read_url(text)

    assert (list(url.seeds), url.service, url.options) == (seeds, service, options)


@pytest.mark.parametrize(
    "text",
    [
        "one:6379",
        "http://:1234@one",
        "redis://:1234@one:port",
        "redis://:1234@one/first",
        "redis://:1234@one?colour=red",
        "redis://me:1234/5678@one",
        "redis://me:1234?5678@one",
        "redis://me:1234#5678@one",
        "redis+sentinel://me:1234/5678@one/main",
        "redis+sentinel://:1234@one",
        "redis+cluster://:1234@one/1",
        "unix://",
    ],
)
def test_a_bad_url_is_refused_without_showing_its_password(text):
    with pytest.raises(BadUrl) as refusal:
        read_url(text)

    assert "1234" not in str(refusal.value)


async def cause_of_failure(url, replicas=0):
    with pytest.raises(Unavailable) as failure:
        async with open_store(url, replicas):
            pass
    return failure.value.cause


async def test_tls_and_the_password_are_both_insisted_on(tmp_path):
    with Single(tmp_path, secure=True) as redis:
        password = quote(PASSWORD, safe="")
        async with open_store(f"{redis.url}&decode_responses=yes&protocol=3") as store:
            player = await store.players.add("Ann")
            assert (await store.players.holder(token_hash(player.token), "", True)).name == "Ann"

        assert "password" in await cause_of_failure(redis.url.replace(password, "wrong"))
        assert "password" in await cause_of_failure(redis.url.replace(f":{password}@", ""))
        assert "certificate verify failed" in await cause_of_failure(redis.url.partition("?")[0])


async def test_a_replica_is_passed_over_and_a_missing_one_is_named(tmp_path):
    with Single(tmp_path, replicas=1) as redis:
        primary, replica = (f"127.0.0.1:{each.port}" for each in redis.members)

        async with open_store(f"redis://{replica},{primary}", replicas=1) as store:
            await store.players.add("Ann")
        assert "It is a replica" in await cause_of_failure(f"redis://{replica}")
        assert "Fewer than 2 replicas" in await cause_of_failure(f"redis://{primary}", replicas=2)


async def test_a_sentinel_that_is_asked_the_wrong_way_says_so(tmp_path):
    sentinel, down = (Member(tmp_path / name, [], flags=["--sentinel"]) for name in "ab")
    try:
        address = f"127.0.0.1:{sentinel.start().port}"

        assert "redis+sentinel://" in await cause_of_failure(f"redis://{address}")
        assert "no primary named 'other'" in await cause_of_failure(
            f"redis+sentinel://127.0.0.1:{down.port},{address}/other"
        )
    finally:
        sentinel.kill()
