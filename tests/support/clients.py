"""Plain clients that know only the published protocol."""

import asyncio
import json
import ssl
from contextlib import AsyncExitStack
from dataclasses import dataclass
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx
from websockets.asyncio.client import connect

PATIENCE_S = 45

_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading the system's certificates is slow.


def bearer(player):
    return {"Authorization": f"Bearer {player['token']}"} if player else {}


async def eventually(check):
    """Await `check()` until it gives something true."""
    async with asyncio.timeout(PATIENCE_S):
        while not (result := await check()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return result


class Socket:
    """`received` keeps every message that was read, and `n` is the last acknowledged number."""

    def __init__(self, websocket):
        self.websocket = websocket
        self.received = []
        self.snapshot = None
        self.n = 0

    async def send(self, kind, **fields):
        await self.websocket.send(json.dumps({"type": kind, **fields}))

    async def next(self):
        async with asyncio.timeout(PATIENCE_S):
            message = json.loads(await self.websocket.recv())
        self.received.append(message)
        if message["type"] == "snapshot":
            self.snapshot, self.n = message, (message.get("next_n") or 1) - 1
        return message

    async def until(self, *kinds, **fields):
        """The next message of one of the types that has these fields."""
        while True:
            message = await self.next()
            if message["type"] in kinds and all(message.get(k) == v for k, v in fields.items()):
                return message

    async def sync(self):
        await self.send("sync")
        return await self.until("snapshot")

    async def command(self, text):
        """Send a move, or undo, finish or stop, as the next number, and return the answer."""
        n, seat = self.n + 1, self.snapshot["you"]
        if text in ("undo", "finish", "stop"):
            await self.send(text, n=n)
        else:
            await self.send("move", n=n, move=text)
        while True:
            answer = await self.until("moved", "undone", "seat_ended", "rejected", n=n)
            if answer["type"] == "rejected":
                return answer
            if answer["seat"] == seat:
                self.n = n
                return answer

    async def play(self, commands):
        """Commands that must all be accepted. Returns the last answer."""
        for text in commands:
            answer = await self.command(text)
            assert answer["type"] != "rejected", answer
        return answer


@dataclass
class Running:
    """A race that has started, with each seat's player and socket."""

    id: str
    players: list
    sockets: list


class Api:
    """Keeps no cookies, so a call without a player is a spectator's. A context manager."""

    def __init__(self, url):
        self.url = url
        no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
        self.http = httpx.AsyncClient(
            base_url=url, timeout=PATIENCE_S, cookies=no_cookies, verify=_TLS, trust_env=False
        )
        self._stack = AsyncExitStack()

    async def __aenter__(self):
        await self._stack.enter_async_context(self.http)
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def request(self, method, path, player=None, headers=(), **options):
        headers = bearer(player) | dict(headers)
        return await self.http.request(method, f"/api/v1{path}", headers=headers, **options)

    async def get(self, path, player=None, **options):
        return await self.request("GET", path, player, **options)

    async def post(self, path, player=None, **options):
        return await self.request("POST", path, player, **options)

    async def player(self, name="Ann", **fields):
        return _body(await self.post("/players", json={"name": name, **fields}))

    async def create(self, player, **settings):
        """Munger on the seed `example`, with no countdown, unless the settings say otherwise."""
        deal = {} if {"deal", "deck"} & settings.keys() else {"seed": "example"}
        settings = {"game": "munger", "countdown_s": 0, **deal, **settings}
        return _body(await self.post("/races", player, json=settings))

    async def join(self, race_id, player):
        return _body(await self.post(f"/races/{race_id}/join", player))["seat"]

    async def race(self, race_id, player=None):
        return _body(await self.get(f"/races/{race_id}", player))

    async def socket(self, race_id, player=None, headers=(), of="races", **options):
        """Connected, with its first snapshot read."""
        websocket = await connect(
            f"ws{self.url.removeprefix('http')}/api/v1/{of}/{race_id}/ws",
            additional_headers=bearer(player) | dict(headers),
            **{"proxy": None, "max_queue": None, "open_timeout": PATIENCE_S, **options},
        )
        self._stack.push_async_callback(websocket.close)
        socket = Socket(websocket)
        assert (await socket.next())["type"] == "snapshot"
        return socket

    async def start(self, race_id, players):
        """Seat the players, and wait until they are racing."""
        sockets = []
        for player in players:
            await self.join(race_id, player)
            sockets.append(await self.socket(race_id, player))
        for socket in sockets:
            await socket.send("ready")
        for socket in sockets:
            await socket.until("started")
        return Running(race_id, players, sockets)

    async def running(self, names=("Ann", "Bob"), **settings):
        players = [await self.player(name) for name in names]
        race = await self.create(players[0], seats=len(players), **settings)
        return await self.start(race["id"], players)


def _body(response):
    assert response.is_success, (response.status_code, response.text)
    return response.json()
