"""A request's address and headers, written byte for byte."""

import asyncio
import json
import socket
import sys
from contextlib import asynccontextmanager, closing

import pytest
from websockets.exceptions import InvalidStatus

from samedeal.protocol.limits import HEADER_BYTES, HEADERS, PIPELINED_REQUESTS, URL_BYTES
from tests.support.clients import PATIENCE_S, Api, eventually
from tests.support.servers import Server

GET = b"GET /api/v1/names HTTP/1.1\r\n"
POST = b"POST /api/v1/players HTTP/1.1\r\nHost: localhost\r\n"
H2C = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
CHUNKED = b'Transfer-Encoding: chunked\r\n\r\ne\r\n{"name":"Ann"}\r\n0\r\n'
SIZED = b'Content-Length: 14\r\n\r\n{"name":"Ann"}'


@asynccontextmanager
async def connection(server):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    with closing(writer):
        async with asyncio.timeout(PATIENCE_S):
            yield reader, writer


async def answer(reader):
    head = await reader.readuntil(b"\r\n\r\n")
    length = int(head.partition(b"content-length: ")[2].partition(b"\r")[0])
    return int(head.split()[1]), json.loads(await reader.readexactly(length))


async def ask(server, request):
    async with connection(server) as (reader, writer):
        writer.write(request)
        await writer.drain()
        return await answer(reader)


def with_url_of(size):
    return b"GET %b HTTP/1.1\r\n\r\n" % b"/api/v1/names?x=".ljust(size, b"x")


def with_headers_of(size):
    return GET + b"Cookie: a=".ljust(size - 2, b"x") + b"\r\n\r\n"


def with_headers(count):
    return GET + b"X: y\r\n" * count + b"\r\n"


@pytest.mark.parametrize(
    ("request_of", "limit", "status"),
    [
        (with_url_of, URL_BYTES, 414),
        (with_headers_of, HEADER_BYTES, 431),
        (with_headers, HEADERS, 431),
    ],
)
async def test_each_limit_is_exact_and_named(server, request_of, limit, status):
    refused, body = await ask(server, request_of(limit + 1))

    assert (refused, body["error"]["code"]) == (status, "too_large")
    assert f"{limit:,}" in body["error"]["message"]
    assert (await ask(server, request_of(limit)))[0] == 200


@pytest.mark.parametrize(
    ("start", "status"),
    [(b"GET /", 414), (GET + b"Cookie: ", 431), (GET, 431), (POST + CHUNKED + b"Trailer: ", 431)],
    ids=["address", "value", "name", "trailer"],
)
async def test_the_refusal_does_not_wait_for_the_end(server, start, status):
    async with connection(server) as (reader, writer):
        writer.write(start)
        refusal = asyncio.create_task(answer(reader))
        for _ in range(20):
            writer.write(b"x" * HEADER_BYTES)
            if (await asyncio.wait([refusal], timeout=0.2))[0]:
                break

        assert (await refusal)[0] == status


async def test_a_client_that_sends_everything_before_it_reads_still_gets_the_refusal(server):
    assert (await ask(server, with_headers_of(20_000_000)))[0] == 431


async def test_limits_count_for_each_request_of_a_connection(server):
    async with connection(server) as (reader, writer):
        for size, status in [(HEADER_BYTES, 200)] * 3 + [(HEADER_BYTES + 1, 431)]:
            writer.write(with_headers_of(size))
            assert (await answer(reader))[0] == status
        assert await reader.read() == b""


async def test_a_handshake_has_the_same_room_for_cookies(api):
    race_id = (await api.create(await api.player()))["id"]

    watcher = await api.socket(race_id, headers={"Cookie": "a=" + "x" * 30_000})
    with pytest.raises(InvalidStatus) as refusal:
        await api.socket(race_id, headers={"Cookie": "a=" + "x" * HEADER_BYTES})

    assert watcher.snapshot["race"]["id"] == race_id
    assert refusal.value.response.status_code == 431
    assert json.loads(refusal.value.response.body)["error"]["code"] == "too_large"


@pytest.mark.parametrize("request_", [b"hello\r\n\r\n", b"CONNECT /x HTTP/1.1\r\n\r\n"])
async def test_what_is_not_a_request_is_refused_in_json(server, request_):
    status, body = await ask(server, request_)

    assert (status, body["error"]["code"]) == (400, "bad_request")


async def test_only_so_many_requests_wait_on_one_connection(server):
    async with connection(server) as (reader, writer):
        writer.write(with_headers(1) * 1000)

        assert (await reader.read()).count(b"200 OK") == 1 + PIPELINED_REQUESTS


async def test_a_head_has_a_deadline_and_a_request_or_socket_that_has_begun_does_not(tmp_path):
    hurried = "import samedeal.web.http as http, samedeal.cli as cli; http.HEAD_S = 1; cli.main()"
    with Server(tmp_path, command=(sys.executable, "-c", hurried)) as server:
        async with Api(server.url) as api, connection(server) as (slow_body, body_writer):
            (ann,) = (await api.running(["Ann"])).sockets
            body_writer.write(POST + SIZED[:-1])

            async with connection(server) as (silent, _), connection(server) as (reader, writer):
                writer.write(with_headers(1) + GET + b"Cookie: ")
                assert (await answer(reader))[0] == 200
                refusal = asyncio.create_task(answer(reader))
                while not (await asyncio.wait([refusal], timeout=0.1))[0]:
                    writer.write(b"x")

                status, body = refusal.result()
                assert (status, body["error"]["code"]) == (408, "too_slow")
                assert await silent.read() == b""

            body_writer.write(SIZED[-1:])
            assert (await answer(slow_body))[0] == 201
            assert (await ann.command("draw"))["type"] == "moved"


@pytest.mark.parametrize("body", [SIZED, CHUNKED + b"\r\n"], ids=["sized", "chunked"])
@pytest.mark.parametrize("piece", [10_000, 7], ids=["together", "in pieces"])
async def test_an_offer_of_http_2_is_declined_and_the_body_arrives(server, body, piece):
    requests = (POST + H2C + body) * 2 + GET + H2C + b"\r\n"
    async with connection(server) as (reader, writer):
        for at in range(0, len(requests), piece):
            writer.write(requests[at : at + piece])
            await asyncio.sleep(0.001)  # So that the packets are unlikely to merge.
        *created, (status, _) = [await answer(reader) for _ in range(3)]

    assert [(each, player["name"]) for each, player in created] == [(201, "Ann")] * 2
    assert status == 200


async def test_a_request_counts_though_its_sender_hangs_up_at_once(server, api):
    ann = await api.player("Ann")
    head = f"DELETE /api/v1/me HTTP/1.1\r\nAuthorization: Bearer {ann['token']}\r\n"

    async def erased():
        return (await api.get("/me", ann)).status_code == 401

    async with connection(server) as (_, writer):
        writer.write(head.encode() + b"\r\n")

    await eventually(erased)


async def test_a_trailer_is_not_a_header(server):
    assert (await ask(server, POST + CHUNKED + b"Authorization: Bearer wrong\r\n\r\n"))[0] == 201


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="This machine has no IPv6.")
@pytest.mark.parametrize(("proxies", "scheme"), [("127.0.0.0/8", "https"), ("192.0.2.1", "http")])
async def test_an_ipv4_proxy_is_recognised_by_a_server_on_ipv6(tmp_path, proxies, scheme):
    with Server(tmp_path, "--host", "::", "--trusted-proxies", proxies) as server:
        async with Api(server.url) as api:
            forwarded = {"X-Forwarded-Proto": "https"}
            link = await api.post("/links", await api.player(), headers=forwarded)

    assert link.json()["url"].startswith(f"{scheme}://")
