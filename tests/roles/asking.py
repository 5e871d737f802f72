"""Sends a line of the table in a role."""

import json
from contextlib import closing
from http.client import HTTPConnection
from typing import NamedTuple

from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from tests.support.clients import PATIENCE_S, Socket, bearer

# What shows that a command was carried out. `here` has no answer, so a `sync` follows it.
_ACKNOWLEDGEMENTS = {
    "sync": "snapshot",
    "here": "snapshot",
    "ping": "pong",
    "chat": "chat",
    "ready": "readied",
    "leave": "snapshot",
    "start": "countdown",
    "move": "moved",
    "undo": "undone",
    "stop": "seat_ended",
    "finish": "seat_ended",
}
# A socket has no 403. These rejections stand for it, and any other for a 400.
_FOR_THE_ROLE = {"not_seated", "chat_needs_token", "host_starts"}


class Answer(NamedTuple):
    status: int
    text: str


async def ways_to_be(site, role):
    """Each way that the role can show who it is, as headers and a query."""
    cookie = f"samedeal-{await site.store.players.installation(create=True)}"
    if role == "stranger":
        return {"nothing": ({}, "")}
    if role == "overlay":
        key = site.overlay_key
        return {"key": ({}, f"key={key}"), "cookie": ({"Cookie": f"{cookie}-overlay={key}"}, "")}
    player = site.cast[role]
    browser = {"Cookie": f"{cookie}={player['token']}", "Origin": site.api.url}
    return {"token": (bearer(player), ""), "cookie": (browser, "")}


async def ask(site, method, path, body, way):
    headers, query = way
    if query:
        path += f"{'&' if '?' in path else '?'}{query}"
    if method == "SOCKET":
        return await _on_socket(f"ws{site.api.url.removeprefix('http')}{path}", body, headers)
    # For thousands of requests, httpx would cost as much as the server.
    with closing(HTTPConnection(site.api.url.removeprefix("http://"), timeout=PATIENCE_S)) as http:
        http.request(method, path, body or None, headers)
        answer = http.getresponse()
        return Answer(answer.status, f"{answer.read().decode()} {answer.getheaders()}")


async def _on_socket(url, command, headers):
    try:
        websocket = await connect(
            url, additional_headers=headers, proxy=None, open_timeout=PATIENCE_S
        )
    except InvalidStatus as refusal:
        return Answer(refusal.response.status_code, refusal.response.body.decode())
    async with websocket:
        socket = Socket(websocket)
        answer = await socket.until("snapshot")
        if command:
            await websocket.send(command)
            if (kind := json.loads(command)["type"]) == "here":
                await socket.send("sync")
            answer = await socket.until(_ACKNOWLEDGEMENTS[kind], "rejected")
    if answer["type"] != "rejected":
        return Answer(101, json.dumps(socket.received))
    return Answer(403 if answer["reason"] in _FOR_THE_ROLE else 400, json.dumps(answer))
