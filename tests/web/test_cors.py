"""`--cors-origins`, in process. tests/browser/test_other_sites.py has a real browser."""

from contextlib import asynccontextmanager

import httpx
import pytest

from samedeal.features.registry import FEATURES
from samedeal.hosting.lifespan import open_services
from samedeal.infra.token_bucket import Rate
from samedeal.web.app import create_app
from samedeal.web.config import Config
from samedeal.web.cors import read_origins
from samedeal.web.throttle import Limit, Throttle

CLUB = "https://club.example.org"
PREFLIGHT = {
    "Access-Control-Request-Method": "GET",
    "Access-Control-Request-Headers": "authorization",
}


@asynccontextmanager
async def site(redis, **settings):
    """A client on the club's page, and the server's services."""
    async with open_services(Config(redis_url=redis.url, **settings)) as services:
        transport = httpx.ASGITransport(create_app(services, FEATURES), raise_app_exceptions=False)
        async with httpx.AsyncClient(
            transport=transport, base_url="https://cards.example.org", headers={"Origin": CLUB}
        ) as client:
            yield client, services


def reader(answer):
    assert "access-control-allow-credentials" not in answer.headers
    return answer.headers.get("access-control-allow-origin")


@pytest.mark.parametrize(
    ("text", "origins"),
    [
        ("", ()),
        (" HTTPS://Club.Example.org:443/ ", (CLUB,)),
        (f"'{CLUB}'; {CLUB}/, http://localhost:3000", (CLUB, "http://localhost:3000")),
        ("http://a.test:80 http://a.test:443", ("http://a.test", "http://a.test:443")),
        ("http://[0:0::1]:8080", ("http://[::1]:8080",)),
        ("https://bücher.example", ("https://xn--bcher-kva.example",)),
        (f'{CLUB},"*"', ("*",)),
    ],
)
def test_origins_are_read_as_a_browser_sends_them(text, origins):
    assert read_origins(text) == origins


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("club.example.org", "must start with https://"),
        ("null", "must start with https://"),
        ("https", "must start with https://"),
        ("*, ftp://club.example.org", "must start with https://"),
        ("https://*.example.org", "Name each site"),
        ("https://", "cannot be read"),
        ("https://a..test", "cannot be read"),
        ("https://a.test:99999", "cannot be read"),
        ("https://[::1", "cannot be read"),
        (f"{CLUB}/news", f"Give {CLUB} with"),
        ("https://me:secret@club.example.org", f"Give {CLUB} with"),
    ],
)
def test_what_is_no_origin_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_origins(text)


async def test_without_the_flag_nothing_is_shared(redis):
    async with site(redis) as (client, _):
        assert reader(await client.get("/api/v1/games")) is None
        assert (await client.options("/api/v1/games", headers=PREFLIGHT)).status_code == 405


async def test_every_answer_to_a_get_of_the_api_is_shared_and_nothing_else(redis, monkeypatch):
    async with site(redis, cors_origins=(CLUB,), public_url="https://cards.example.org/cards") as (
        client,
        services,
    ):
        answers = [await client.get(f"/cards/api/v1/{path}") for path in ("games", "me", "nowhere")]
        with monkeypatch.context() as patch:
            patch.setattr(Throttle, "spend", None)
            answers.append(await client.get("/api/v1/games"))
        with monkeypatch.context() as patch:
            patch.setattr(Limit.REQUESTS, "rate", Rate(burst=0, per_second=0.001))
            patch.setattr(services.throttle, "_buckets", {})
            answers.append(limited := await client.get("/api/v1/games"))

        assert [each.status_code for each in answers] == [200, 401, 404, 500, 429]
        assert {reader(each) for each in answers} == {CLUB}
        assert limited.headers["access-control-expose-headers"] == "Retry-After"

        other = await client.get("/api/v1/games", headers={"Origin": f"{CLUB}.test"})
        page, posted = await client.get("/"), await client.post("/api/v1/players")
        assert [reader(each) for each in (other, page, posted)] == [None] * 3


async def test_a_site_for_members_shares_only_with_a_members_token(redis):
    async with site(redis, cors_origins=("*",), members_only=True) as (client, services):
        token = (await services.store.players.add("Ann")).token
        cookie, bearer = {"Cookie": f"samedeal={token}"}, {"Authorization": f"Bearer {token}"}
        own = {"Origin": "https://cards.example.org"}

        answers = [
            await client.options("/api/v1/races", headers=PREFLIGHT),
            *[await client.get("/api/v1/races", headers=h) for h in (bearer, cookie | own, cookie)],
        ]

    assert [each.status_code for each in answers] == [200, 200, 200, 401]
    assert {reader(each) for each in answers} == {"*"}
