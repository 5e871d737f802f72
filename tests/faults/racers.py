"""A seat that plays its planned commands by the protocol's rules, whatever goes wrong."""

import asyncio
from contextlib import suppress

from samedeal.rules import legal_moves, play
from samedeal.rules.dealing import deal_seed
from tests.faults.tabs import Tab

_MOST_IN_FLIGHT = 4
_RESEND_S = 1.0
_RETRY_S = 0.1


def plan(game, seed, random, length):
    """Legal moves and undos at random, and then stop."""
    tables, commands = [deal_seed(game, seed)], []
    while len(commands) < length:
        moves = legal_moves(tables[-1])
        if len(tables) > 1 and (not moves or random.random() < 0.1):
            tables.pop()
            commands.append("undo")
        elif moves:
            move = random.choice(moves)
            tables.append(play(tables[-1], move))
            commands.append(str(move))
        else:
            break
    return [*commands, "stop"]


class Racer:
    """It never sends a command again once it is `acknowledged`, so a lost one stays lost."""

    def __init__(self, crowd, race, player, seat, commands):
        self.seat = seat
        self.commands = commands
        self.acknowledged = 0
        self.tabs = []
        self._crowd = crowd
        self._race = race
        self._player = player
        self._status = "waiting"
        self._awaited = 0
        self._answered = asyncio.Event()

    def open_tab(self):
        """Every tab sends every command."""
        self.tabs.append(Tab(self._crowd, self._race, self._player, self._hear))
        return self.tabs[-1]

    async def play(self):
        random = self._race.random
        while self._status in ("waiting", "racing") and not self.tabs[0].over:
            sent_after = self.acknowledged
            self._awaited = min(sent_after + random.randint(1, _MOST_IN_FLIGHT), len(self.commands))
            self._answered.clear()
            for message in self._messages(range(sent_after + 1, self._awaited + 1)):
                for tab in self.tabs:
                    await tab.send(message)
            with suppress(TimeoutError):
                async with asyncio.timeout(_RESEND_S):
                    await self._answered.wait()
            stuck = self.acknowledged == sent_after
            await asyncio.sleep(_RETRY_S if stuck else random.uniform(0, 2 * self._crowd.think_s))

    def _messages(self, numbers):
        if self._status == "waiting":
            return [{"type": "ready"}]
        texts = ((n, self.commands[n - 1]) for n in numbers)
        return [
            {
                "n": n,
                **({"type": text} if text in ("undo", "stop") else {"type": "move", "move": text}),
            }
            for n, text in texts
        ]

    def _hear(self, message):
        kind = message["type"]
        if kind == "snapshot":
            self._learn(message["race"]["seats"][self.seat]["status"], message["next_n"] - 1)
            self._answered.set()
        elif kind == "started":
            self._learn("racing", 0)
            self._answered.set()
        elif kind in ("moved", "undone", "seat_ended") and message["seat"] == self.seat:
            self._learn(message.get("status", "racing"), message["n"])
        elif kind == "rejected":
            self._crowd.tally[message["code"]] += 1
            if message["code"] == "illegal_move":
                self._crowd.mishaps.append(f"race {self._race.id} refused a legal move: {message}")
            if message["code"] == "duplicate":
                self._learn("racing", message["n"])
            else:
                self._answered.set()

    def _learn(self, status, n):
        """One tab may lag behind another, so nothing goes back."""
        if self._status == "waiting" or (self._status == "racing" and status != "waiting"):
            self._status = status
        if n > self.acknowledged:
            self._crowd.tally["moves"] += n - self.acknowledged
            self.acknowledged = n
        if self.acknowledged >= self._awaited and self._status != "waiting":
            self._answered.set()
