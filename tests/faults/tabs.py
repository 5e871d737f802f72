"""A viewer's socket, which reconnects to any node and remembers all that it was told."""

import asyncio
import json
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus

from samedeal.rules.cards import parse_card
from samedeal.rules.moves import written_move
from samedeal.rules.playing import apply
from samedeal.rules.table import Table
from tests.support.clients import bearer

_RECONNECT_S = 0.1


class Tab:
    """`boards` holds each visible seat's number of commands, table and score.

    `beliefs` keeps those that a snapshot replaced, since a snapshot would hide a mistake.
    `read_while_racing` has the lines of the chat that a racer was sent before its run had ended.
    """

    def __init__(self, crowd, race, player, listener=None):
        self.websocket = None
        self.boards = {}
        self.beliefs = []
        self.reports = []
        self.oddities = []
        self.read_while_racing = set()
        self.standings = None
        self.over = False
        self._crowd = crowd
        self._race = race
        self._player = player
        self._listener = listener
        self._seats = []
        self._own_run = None
        self._seq = 0

    async def follow(self):
        """Until the race is over."""
        while not self.over:
            url = f"ws://127.0.0.1:{self._crowd.any_port()}/api/v1/races/{self._race.id}/ws"
            options = {"proxy": None, "compression": None, "ping_interval": None}
            try:
                async with connect(
                    url, additional_headers=bearer(self._player), **options
                ) as websocket:
                    await self._read(websocket)
            except InvalidStatus as refusal:
                if refusal.response.status_code != 503:
                    raise
            except (OSError, InvalidHandshake, ConnectionClosed):
                pass
            if not self.over:
                self._crowd.tally["reconnections"] += 1
                await asyncio.sleep(_RECONNECT_S)

    async def send(self, message):
        if self.websocket:
            with suppress(ConnectionClosed):
                await self.websocket.send(json.dumps(message))

    def drop(self):
        """With no goodbye, as when a phone loses its signal."""
        if self.websocket:
            self.websocket.transport.abort()

    async def _read(self, websocket):
        self.websocket = websocket
        try:
            while not self.over:
                message = json.loads(await websocket.recv())
                self._take(message)
                if self._listener:
                    self._listener(message)
        finally:
            self.websocket = None

    def _take(self, message):
        kind, seq = message["type"], message.get("seq", self._seq)
        if seq < self._seq and kind != "snapshot":
            self.oddities.append(f"was told of event {seq} after event {self._seq}")
        self._seq = seq
        self._take_chat(message)
        match kind:
            case "snapshot":
                self._take_snapshot(message["race"], message["you"])
            case "started" if message["board"]:
                self.boards = {seat: self._board(0, message) for seat in self._seats}
            case "moved" | "undone":
                self._take_command(message)
            case "seat_ended" if message["board"]:
                self.beliefs += [each for each in self.boards.items() if each[0] == message["seat"]]
                self.boards[message["seat"]] = self._board(message["n"], message)
            case "finished":
                self.standings, self.over = message["standings"], True
            case "cancelled":
                self.over = True

    def _take_chat(self, message):
        kind, lines = message["type"], []
        if kind == "snapshot":
            seats = {seat["seat"]: seat for seat in message["race"]["seats"]}
            own, lines = seats.get(message["you"]), message["chat"]
            self._own_run = own["seat"] if own and own["time_ms"] is None else None
        elif kind == "seat_ended" and message["seat"] == self._own_run:
            self._own_run = None
        elif kind == "chat":
            lines = [message]
        if self._own_run is not None:
            self.read_while_racing |= {line["text"] for line in lines}

    def _take_snapshot(self, race, you):
        self.beliefs += self.boards.items()
        self._seats = [seat["seat"] for seat in race["seats"] if you in (None, seat["seat"])]
        self.boards = {
            seat["seat"]: self._board(seat["moves"], seat)
            for seat in race["seats"]
            if seat["board"]
        }
        self.standings = race["standings"]
        self.over = race["status"] in ("finished", "cancelled")

    def _take_command(self, message):
        seat, n = message["seat"], message["n"]
        self.reports.append((message["seq"], seat, n, message.get("move", "undo")))
        last, table, _ = self.boards[seat]
        if n != last + 1:
            self.oddities.append(f"was told of seat {seat}'s command {n} after its command {last}")
        elif message["type"] == "undone":
            self.boards[seat] = self._board(n, message)
        else:
            shown = [parse_card(card) for card in message["revealed"]]
            moved = apply(table, written_move(message["move"]), shown)
            self.boards[seat] = (n, moved, message["score"])

    def _board(self, n, view):
        return n, Table.from_board(self._race.game, view["board"]), view["score"]
