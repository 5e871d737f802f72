"""Addresses as people paste them, newer servers, and servers that are something else."""

import json
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.server import serve

from samedeal_client import Client, ClientError, Refused, Unreachable
from samedeal_client.address import Address, race_id
from tests.support.servers import free_port


@pytest.mark.parametrize(
    ("text", "server", "race"),
    [
        ("https://cards.example.org", "https://cards.example.org", None),
        (" HTTPS://Cards.example.org/api/v1/\n", "https://cards.example.org", None),
        ("localhost:8000/r/abc", "http://localhost:8000", "abc"),
        ("http://[::1]:80/r/abc/?x=1#ready", "http://[::1]", "abc"),
        ("https://example.org/cards/api/v1/races/abc/record", "https://example.org/cards", "abc"),
    ],
)
def test_an_address_is_read(text, server, race):
    address = Address.read(text)
    assert (address.server, address.race) == (server, race)
    assert race is None or race_id(text) == race


@pytest.mark.parametrize("text", ["", "ftp://x", "http://", "http://x:port", "x:99999", "a b\x00"])
def test_what_is_no_address_is_refused(text):
    with pytest.raises(ClientError, match="not an address"):
        Client(text)


@pytest.mark.parametrize("text", ["", "../players", "a b", "https://example.org/"])
def test_what_is_no_race_is_refused(text):
    with pytest.raises(ClientError, match="neither"):
        race_id(text)


async def test_a_wrong_port_fails_at_once():
    async with Client(f"127.0.0.1:{free_port()}", patience_s=1000) as client:
        with pytest.raises(Unreachable, match="Cannot reach http://127"):
            await client.create("martha")


@asynccontextmanager
async def scripted(answer, frames=(), close=None):
    """A client of a server that answers each GET alike, and sends these frames on a socket."""

    def respond(connection, request):
        return None if request.path.endswith("/ws") else connection.respond(*answer)

    async def send(socket):
        for frame in frames:
            await socket.send(json.dumps(frame))
        await (socket.close(close) if close else socket.wait_closed())

    async with (
        serve(send, "127.0.0.1", 0, process_request=respond) as server,
        Client(f"127.0.0.1:{server.sockets[0].getsockname()[1]}", patience_s=0.2) as client,
    ):
        yield client


@pytest.fixture
async def snapshot(api):
    race = await api.create(await api.player())
    return (await api.socket(race["id"])).snapshot


@pytest.mark.parametrize(
    ("answer", "words"),
    [((200, "<html>"), "does not answer as"), ((404, "No."), "status 404"), ((502, ""), "502")],
)
async def test_a_server_that_is_not_samedeal_is_named_as_such(answer, words):
    async with scripted(answer) as client:
        with pytest.raises(ClientError, match=words):
            await client.race("abc")


async def test_unknown_fields_and_types_of_message_are_ignored(snapshot):
    snapshot["race"] |= {"prize": 5}
    snapshot["race"]["settings"] |= {"jokers": True}
    frames = [
        {"type": "greeting"},
        snapshot | {"region": "north"},
        {"type": "cheer", "seq": "not even a number"},
        {"type": "watching", "count": 7, "from": []},
        {"type": "cancelled", "seq": 3, "reason": "expired"},
    ]
    answer = (200, json.dumps(snapshot["race"]))
    async with scripted(answer, frames) as client, client.watch("abc") as watcher:
        with pytest.raises(Refused, match="cancelled"):
            await watcher.finished()
        assert watcher.race.watching == 7


@pytest.mark.parametrize(
    ("frames", "close", "words"),
    [([{"type": "moved"}], None, "cannot read"), ([], 4401, "no longer lets"), ([], 4404, "race")],
)
async def test_what_reconnecting_cannot_mend_is_an_error(snapshot, frames, close, words):
    answer = (200, json.dumps(snapshot["race"]))
    script = scripted(answer, [snapshot, *frames], close)
    async with script as client, client.watch("abc") as watcher:
        with pytest.raises(ClientError, match=words):
            await watcher.finished()
