"""An evening's play that leaves every kind of data on a server."""

import asyncio
from random import Random

from samedeal.players.players import make_player
from samedeal.rules import GAMES, Table, can_finish, deal, play, shuffle
from tests.support.clients import eventually
from tests.support.deals import winnable

NAMES = {"ann": "Ann", "bob": "李雷", "renamed": "Cy", "banned": "Dee", "erased": "Eve"}


class Evening:
    """`command` runs a command of the release beside the `server`."""

    def __init__(self, server, api, command):
        self.server, self.api, self.command = server, api, command
        self.players, self.races, self.ghosts = {}, {}, []

    async def play(self):
        self.players = {role: await self.api.player(name) for role, name in NAMES.items()}
        self.ann, self.bob = self.players["ann"], self.players["bob"]
        for game in GAMES:
            await self._friendly(game)
        await self._series()
        await asyncio.gather(self._matches(), self._dailies(), self._alone(), self._time_outs())
        await self._interruption()
        await self._identities()
        await self._left_unfinished()

    async def _friendly(self, game):
        seed, line = winnable(game)
        race = await self._create(game=game, seed=seed, undo="free", listed=game != "martha")
        await self._run(game, race, _with_finish(game), [*line[:4], "undo", line[3], "stop"])

    async def _series(self):
        rematch = await self._post(f"/races/{self.races['munger']}/rematch", self.bob)
        await self._run("tied rematch", rematch, ["stop"], ["stop"])
        deck = (await self.api.race(self.races["munger"]))["reveal"]["deck"]
        race = await self._create(deck=deck, seats=5, watch="sealed", undo="off", listed=True)
        line = winnable("munger")[1]
        await self._run("crowd", race, *([*line[: 9 * each], "stop"] for each in range(5)))

    async def _matches(self):
        for rival in ("bob", "renamed", "banned", "erased"):
            won, tries = False, 0
            while not won:
                tries += 1
                mine, theirs = await self._match(f"match {tries} with {rival}", rival)
                await theirs.play(["draw", "stop"])
                won = await _play_carefully(mine)
        for socket in await self._match("tied match", "bob"):
            await socket.play(["stop"])

    async def _dailies(self):
        async def run(role):
            race = await self._post("/daily", self.players[role], game="munger")
            [socket] = await self._start(f"daily of {role}", race["id"], [self.players[role]])
            await (socket.play(["draw", "stop"]) if role == "bob" else _play_carefully(socket))

        await asyncio.gather(*map(run, NAMES))

    async def _alone(self):
        source, line = self.races["munger"], winnable("munger")[1]
        practice = await self._post(f"/races/{source}/practice", self.ann, seat=0, move=10)
        await self._run("practice from a position", practice, line[10:])
        await self._run("practice", await self._post(f"/races/{source}/practice", self.ann), line)
        ghost = await self._post(f"/races/{source}/ghost", self.ann, seat=0)
        self.ghosts.append(ghost["id"])
        race = await self._post(f"/ghosts/{ghost['id']}/races", self.bob)
        await self._run("ghost", race, line, players=[self.bob])
        race = await self._create(seats=1)
        [socket] = await self._start("hinted", race["id"], [self.ann])
        hint = await self._post(f"/races/{race['id']}/hint", self.ann)
        await socket.play([hint["move"], "stop"])

    async def _time_outs(self):
        race = await self._create(seats=5, time_limit_s=12, listed=True)
        for level in ("beginner", "casual", "skilled", "expert"):
            await self._post(f"/races/{race['id']}/bots", self.ann, level=level)
        await self._run("bots", race, ["draw"])
        seed, line = winnable("munger")
        await self._run("after a win", await self._create(seed=seed, after_win_s=1), line, ["draw"])
        race = await self._create(seed=seed)
        await self._post(f"/races/{race['id']}/bots", self.ann, level="expert")
        await self._run("bot left alone", race, ["stop"])

    async def _interruption(self):
        await self._match("interrupted match", "bob")
        self.server.kill()
        await asyncio.sleep(5)  # An outage counts from three seconds.
        self.server.start()
        for player in (self.ann, self.bob):
            socket = await self.api.socket(self.races["interrupted match"], player)
            await socket.play(["draw", "stop"])
        await eventually(self._all_finished)

    async def _identities(self):
        self.first_record = (await self.api.get(f"/races/{self.races['munger']}/record")).content
        self.command("keys", "--rotate")
        link = await self._post("/links", self.ann)
        self.players["phone"] = await self._post("/links/redeem", None, code=link["code"])
        renamed = await self.api.request(
            "PATCH", "/me", self.players["renamed"], json={"name": "Zoë"}
        )
        renamed.raise_for_status()
        self.command("players", "ban", self.players["banned"]["id"])
        (await self.api.request("DELETE", "/me", self.players["erased"])).raise_for_status()

    async def _left_unfinished(self):
        await self._run("unfinished", await self._create(listed=True), ["draw", "draw"], ["draw"])
        self.races["lobby"] = (await self._create())["id"]
        await self.api.join(self.races["lobby"], self.ann)

    async def _all_finished(self):
        return all([(await self.api.race(each))["standings"] for each in self.races.values()])

    async def _match(self, name, rival):
        pair = [self.ann, self.players[rival]]
        match, _ = await asyncio.gather(*(self._post("/queue", p, game="munger") for p in pair))
        return await self._start(name, match["race"], pair)

    async def _run(self, name, race, *lines, players=None):
        players = players or list(self.players.values())[: len(lines)]
        for socket, line in zip(await self._start(name, race["id"], players), lines, strict=True):
            await socket.play(line)

    async def _start(self, name, race_id, players):
        self.races[name] = race_id
        return (await self.api.start(race_id, players)).sockets

    async def _create(self, **settings):
        return await self.api.create(self.ann, **settings)

    async def _post(self, path, player, **body):
        return (await self.api.post(path, player, json=body)).raise_for_status().json()


def _with_finish(game):
    """A winning line that sends every card home at once as soon as it may."""
    seed, line = winnable(game)
    table = deal(GAMES[game], shuffle(seed))
    for played, move in enumerate(line):
        if can_finish(table):
            return [*line[:played], "finish"]
        table = play(table, move)
    return line


async def _play_carefully(socket):
    """Play a secret deal of Munger to its end, and say whether that was a win."""
    player = make_player("strong", Random(1))
    while True:
        seat = (await socket.sync())["race"]["seats"][socket.snapshot["you"]]
        if seat["status"] != "racing":
            return seat["status"] == "won"
        table = Table.from_board(GAMES["munger"], seat["board"], seat["redeals"])
        await socket.play([str(player.choose(table) or "stop")])
