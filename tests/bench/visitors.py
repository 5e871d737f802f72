"""An HTTP client light enough that thousands of them leave the cores to the server."""

import asyncio
import json
from contextlib import closing, suppress
from dataclasses import dataclass
from ipaddress import IPv4Address
from itertools import count
from time import monotonic

from tests.support.clients import bearer

_PIECE_BYTES = 256 * 1024
_addresses = (str(IPv4Address("198.18.0.0") + number) for number in count(1))


@dataclass
class Answer:
    status: int
    body: bytes
    seconds: float

    def json(self):
        return json.loads(self.body)


class Visitor:
    """Each has an address of its own, which it names in `X-Forwarded-For`."""

    def __init__(self, port):
        self._port = port
        self._headers = {"Host": "localhost", "X-Forwarded-For": next(_addresses)}

    async def sign_up(self):
        return self.become((await self.ask("POST", "/players", {})).json())

    def become(self, player):
        self._headers |= bearer(player)
        return self

    async def connect(self):
        return await asyncio.open_connection("127.0.0.1", self._port)

    def head(self, method, path, length=0, root="/api/v1", headers=()):
        """Without the empty line that ends it."""
        headers = self._headers | {"Content-Length": length} | dict(headers)
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"{method} {root}{path} HTTP/1.1\r\n{lines}".encode()

    async def ask(self, method, path, body=b""):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        return await self.send(self.head(method, path, len(body)) + b"\r\n", body)

    async def send(self, *parts):
        """On a new connection. Like a browser, it sends everything before it reads."""
        began = monotonic()
        reader, writer = await self.connect()
        with closing(writer):
            with suppress(ConnectionError):
                for part in map(memoryview, parts):
                    for at in range(0, len(part), _PIECE_BYTES):
                        writer.write(part[at : at + _PIECE_BYTES])
                        await writer.drain()
            return Answer(*await _read_answer(reader), monotonic() - began)

    async def poll(self, path, every_s, answers):
        """Until cancelled, on one connection, as a page does."""
        reader, writer = await self.connect()
        with closing(writer):
            while True:
                await asyncio.sleep(every_s)
                began = monotonic()
                writer.write(self.head("GET", path) + b"\r\n")
                answers.append(Answer(*await _read_answer(reader), monotonic() - began))


async def _read_answer(reader):
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    length = head.partition(b"content-length:")[2].partition(b"\r")[0]
    return int(head.split()[1]), await reader.readexactly(int(length or 0))
