"""A tournament that Python clients organise, play and watch, each through a node of its own."""

import asyncio
import time
from contextlib import AsyncExitStack, suppress

from samedeal_client import Client, ClientError, Refused

_OVER = ("finished", "cancelled")
_TOO_LATE = ("tournament_over", "bracket_drawn", "last_round_begun")
_RETRY_S = 0.1


class Cup:
    """`views` has every state of it that a viewer was told, and `leavers` whoever withdrew."""

    def __init__(self, crowd, kind, timed, random):
        self.id = None
        self.views = []
        self.leavers = set()
        self._crowd = crowd
        self._kind = kind
        self._timed = timed
        self._random = random
        self._clients = AsyncExitStack()

    async def play(self):
        crowd, random = self._crowd, self._random
        organiser, *players = [
            await crowd.ask("POST", "/players") for _ in range(1 + random.randint(3, 5))
        ]
        self.id = (await crowd.ask("POST", "/tournaments", organiser, **self._rules()))["id"]
        crowd.cups.append(self)
        async with self._clients, asyncio.TaskGroup() as tasks:
            desks = [await self._client(organiser, port) for port in crowd.ports]
            entrants = [await self._client(each, random.choice(crowd.ports)) for each in players]
            for desk in desks:
                tasks.create_task(self._watch(desk))
            for entrant in entrants:
                tasks.create_task(self._take_part(entrant))
            tasks.create_task(self._withdraw_twice(entrants[0], players[0]["id"]))
            if not self._timed:
                # Two who stay are enough for every round.
                for player in players[1:3]:
                    await crowd.ask("POST", f"/tournaments/{self.id}/join", player)
                tasks.create_task(self._organise(desks))
        crowd.tally["tournaments"] += 1

    def _rules(self):
        settings = {"game": "munger", "deal": "any", "undo": "free", "countdown_s": 0}
        settings["time_limit_s"] = self._crowd.time_limit_s
        rules = {"name": "Cup", "format": self._kind, "rounds": [settings] * 2, "ready_s": 20}
        best_of = self._random.choice([1, 3])
        rules |= {"final": 2} if self._kind == "points" else {"best_of": best_of}
        if self._timed:
            rules |= {"starts_at": round(time.time() * 1000) + 1000, "break_s": 0}
        return rules

    async def _client(self, player, port):
        """A client gives up on a server that has never answered it."""
        client = Client(f"127.0.0.1:{port}", token=player["token"])
        await self._clients.enter_async_context(client)
        while True:
            with suppress(ClientError):
                await client.player()
                return client
            await asyncio.sleep(_RETRY_S)

    async def _watch(self, client):
        async with client.follow(self.id) as follower:
            self.views.append(follower.tournament)
            async for _ in follower:
                self.views.append(follower.tournament)
                self._crowd.tally["tables"] += 1
        self.views.append(await client.tournament(self.id))

    async def _take_part(self, client):
        """After a withdrawal it comes back. Undos cost points, and are legal on any deal."""
        while True:
            try:
                async with client.enter(self.id) as entrant:
                    async for racer in entrant.races():
                        for _ in range(self._random.randint(0, 3)):
                            await racer.play("draw")
                            await racer.undo()
                    if entrant.tournament.status in _OVER:
                        return
            except Refused as refusal:
                if refusal.reason in _TOO_LATE:
                    return
                raise
            self._crowd.tally["withdrawals"] += 1
            await asyncio.sleep(self._random.uniform(0, 0.3))

    async def _withdraw_twice(self, client, player_id):
        for _ in range(2):
            await asyncio.sleep(self._random.uniform(0, 0.8))
            self.leavers.add(player_id)
            await client.withdraw(self.id)

    async def _organise(self, desks):
        """Every round is started on all nodes at once. One in five is voided."""
        controls = [desk.organiser(self.id) for desk in desks]
        while (view := await desks[0].tournament(self.id)).status not in _OVER:
            if not view.round or view.rounds[view.round - 1].status == "ended":
                await asyncio.gather(*(each.start_round(view.round + 1) for each in controls))
                if self._random.random() < 0.2:
                    # It may be over by then, and a void is not sent again after a fault.
                    with suppress(ClientError):
                        await controls[-1].void_round(view.round + 1)
                        self._crowd.tally["void rounds"] += 1
            await asyncio.sleep(_RETRY_S)
