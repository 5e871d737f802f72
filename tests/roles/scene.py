"""Real players, races and tournaments, each in the state that a line of the table needs."""

import asyncio
import json
from string import Template

from msgspec.structs import asdict

from samedeal.features.accounts.devices import Devices
from samedeal.features.accounts.links import DeviceLinks
from samedeal.features.accounts.recovery import RecoveryCodes
from samedeal.features.members.invitations import Invitations
from samedeal.infra.keys import new_id
from samedeal.infra.tokens import device_id, token_hash
from samedeal.protocol.api import Player
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Ready, Stop
from samedeal.race.commands import Join
from samedeal.rules import can_finish
from tests.features.moderation.support import as_operator
from tests.features.tournaments.support import ROUND
from tests.records.logs import Log
from tests.roles.table import PLAYERS
from tests.support.clients import eventually
from tests.support.deals import winnable
from tests.support.members import invite
from tests.support.runs import alone
from tests.support.seasons import put

# It is in every name, so that one search finds any of them.
SURNAME = "Quaxley"
HOUR_MS = 3_600_000


class Site:
    """A running server, a way into its Redis, and a player for each role."""

    def __init__(self, api, node, closed):
        self.api, self.node, self.store, self.closed = api, node, node.store, closed
        self.cast, self.overlay_key = {}, None
        # The races and tournaments that were made, and the requests that wait in the queue.
        self.ids, self.waiting = set(), []

    async def open(self):
        await self.node.stock(*(f"deal-{number}" for number in range(20)))
        self.cast = {role: await self.player() for role in (*PLAYERS, "banned", "streamer")}
        await as_operator(self.store, "appoint", self.cast["moderator"])
        await as_operator(self.store, "ban", self.cast["banned"])
        self.overlay_key = (await self.do("streamer", "POST", "/me/overlay-key"))["key"]

    async def player(self, name=f"Ann {SURNAME}"):
        return asdict(await self.store.players.add(name, device="Program"))

    async def do(self, who, method, path, **body):
        player = self.cast[who] if isinstance(who, str) else who
        answer = await self.api.request(method, path, player, json=body or None)
        assert answer.is_success, (method, path, answer.text)
        return answer.json() if answer.content else None


class Scene:
    """It makes each thing once, when first asked. Those named `own_` belong to the `caller`.

    With a `shared` scene, it makes only those.
    """

    def __init__(self, site, caller, shared=None):
        self._site, self._store, self._do = site, site.store, site.do
        self._caller, self._shared, self._made = site.cast.get(caller), shared, {}

    async def fill(self, text):
        template = Template(text)
        return template.substitute({name: await self[name] for name in template.get_identifiers()})

    async def __getitem__(self, name):
        if self._shared and not name.startswith("own_"):
            return await self._shared[name]
        if name not in self._made:
            thing = getattr(self, name)
            self._made[name] = await thing() if callable(thing) else thing
        return self._made[name]

    game, name, round, next_round, seat = "munger", f"New {SURNAME}", json.dumps(ROUND), 2, 0
    icon, version, script, nowhere = "icons/icon.svg", "any", "lib/api.js", "nowhere"

    # Players

    async def racer(self):
        return self._site.cast["racer"]["id"]

    async def bystander(self):
        return await self._site.player()

    async def somebody(self):
        return (await self["bystander"])["id"]

    async def renamed(self):
        player = await self._site.player()
        await as_operator(self._store, "rename", player, self.name)
        return player["id"]

    async def outcast(self):
        player = await self._site.player()
        await as_operator(self._store, "ban", player)
        return player["id"]

    async def own_device(self):
        player = Player(self._caller["id"], self._caller["name"], False)
        added = await Devices(self._store.database).add(player, "Program")
        return device_id(token_hash(added.token))

    async def returner(self):
        """Whoever has their link or code is this player, so the name is no secret."""
        return (await self._site.player("Rita"))["id"]

    async def link(self):
        return (await self._site.node.services[DeviceLinks].make(await self["returner"], "")).code

    async def recovery_code(self):
        return await self._site.node.services[RecoveryCodes].make(await self["returner"])

    async def invitation(self):
        return (await invite(self._store, self._site.cast["moderator"]["id"], note=SURNAME)).code

    async def invitation_id(self):
        return (await self._site.node.services[Invitations].check(await self["invitation"])).id

    async def awaited_game(self):
        """A rival waits at it, so that a quick match is made at once."""
        rival = await self._site.player()
        waiting = self._site.api.post("/queue", rival, json={"game": self.game})
        self._site.waiting.append(asyncio.create_task(waiting))

        async def is_waiting():
            return (await self._do("streamer", "GET", "/queue"))["waiting"].get(self.game)

        await eventually(is_waiting)
        return self.game

    # Races

    async def lobby(self):
        log = self._log()
        log.do(await self["racer"], Join())
        return await self._put(log)

    async def own_lobby(self):
        log = self._log()
        log.do(self._caller["id"], Join())
        return await self._put(log)

    async def ready_lobby(self):
        """Only its host may start it or choose bots."""
        race = await self._site.api.create(self._site.cast["host"], seats=4, host_starts=True)
        for player in (await self["racer"], await self["somebody"]):
            for command in (Join(), Ready()):
                await self._site.node.hub.command(race["id"], player, command)
        self._site.ids.add(race["id"])
        return race["id"]

    async def running(self):
        log = self._log(seats=2)
        log.start(await self["racer"], await self["somebody"])
        log.play(await self["racer"], "t1-t3", pause=0)
        return await self._put(log)

    async def nearly_won(self):
        seed, line = winnable(self.game)
        log, racer, moves = self._log(seed, seats=2), await self["racer"], iter(line)
        log.start(racer, await self["somebody"])
        while not can_finish(log.seat(racer).table):
            log.play(racer, next(moves), pause=0)
        self._made["next_n"] = log.seat(racer).commands + 1
        return await self._put(log)

    async def won(self):
        """The solver has nothing to review in it."""
        return await self._put(alone(await self["racer"]))

    async def finished(self):
        log, racers = self._log(seats=2), (await self["racer"], await self["somebody"])
        log.start(*racers)
        for racer in racers:
            log.play(racer, "t1-t3", Stop, pause=1)
        return await self._put(log)

    async def own_timed_out(self):
        log = self._log(seats=1, ago_ms=2 * HOUR_MS)
        log.start(self._caller["id"])
        log.wait(HOUR_MS + 1)
        return await self._put(log)

    async def own_practice(self):
        race = await self._do(self._caller, "POST", f"/races/{await self['finished']}/practice")
        await self._site.node.hub.command(race["id"], self._caller["id"], Ready())

        async def has_started():
            return (await self._site.api.race(race["id"], self._caller))["status"] == "racing"

        await eventually(has_started)
        return race["id"]

    async def record(self):
        race = await self["finished"]
        return json.dumps(await self._do("member", "GET", f"/races/{race}/record"))

    async def ghost(self):
        return (await self._do("racer", "POST", f"/races/{await self['finished']}/ghost"))["id"]

    async def ghost_race(self):
        return (await self._do("racer", "POST", f"/ghosts/{await self['ghost']}/races"))["id"]

    async def bot(self):
        return (await self._do("host", "POST", f"/races/{await self['lobby']}/bots"))["player"]

    async def removed(self):
        race, player = await self["lobby"], await self._site.player()
        seat = await self._site.api.join(race, player)
        await self._do("host", "DELETE", f"/races/{race}/seats/{seat}")
        return player["id"]

    async def unlisted(self):
        race = await self.lobby()
        await self._do("moderator", "POST", f"/moderation/races/{race}/unlist")
        return race

    # Tournaments

    async def cup(self):
        rules = {"name": f"{SURNAME} Cup", "format": "points", "rounds": [ROUND], "listed": True}
        cup = (await self._do("organiser", "POST", "/tournaments", ready_s=3600, **rules))["id"]
        for entrant in ("racer", await self["bystander"]):
            await self._do(entrant, "POST", f"/tournaments/{cup}/join")
        self._site.ids.add(cup)
        return cup

    async def own_cup(self):
        cup = await self["cup"]
        await self._do(self._caller, "POST", f"/tournaments/{cup}/join")
        return cup

    async def running_cup(self):
        cup = await self.cup()
        await self._do("organiser", "POST", f"/tournaments/{cup}/rounds", round=1)
        return cup

    async def finished_cup(self):
        cup = await self.running_cup()
        [race] = (await self._do("member", "GET", f"/tournaments/{cup}"))["races"]
        hub = self._site.node.hub
        for command in (Ready(), Stop(1)):
            for player in race["players"]:
                await hub.command(race["id"], player, command)

        async def has_finished():
            return (await self._do("member", "GET", f"/tournaments/{cup}"))["status"] == "finished"

        await eventually(has_finished)
        return cup

    async def unlisted_cup(self):
        cup = await self.cup()
        await self._do("moderator", "POST", f"/moderation/tournaments/{cup}/unlist")
        return cup

    # Chat

    async def line(self):
        return await self._say("races", await self["lobby"])

    async def cup_line(self):
        return await self._say("tournaments", await self["cup"])

    async def silenced(self):
        return await self._silence("host", f"/races/{await self['lobby']}")

    async def cup_silenced(self):
        return await self._silence("organiser", f"/tournaments/{await self['cup']}")

    async def report(self):
        line, author = await self["line"], await self["somebody"]
        await self._do("racer", "POST", f"/races/{await self['lobby']}/chat/{line}/reports")
        reports = (await self._do("moderator", "GET", "/moderation/reports"))["reports"]
        return next(each["id"] for each in reports if each["player"]["id"] == author)

    def _log(self, seed="example", seats=4, ago_ms=1000):
        settings = Settings(self.game, seats, time_limit_s=3600, countdown_s=0, undo="free")
        at = self._store.clock.now() - ago_ms
        return Log(settings, seed, at, creator=self._site.cast["host"]["id"])

    async def _put(self, log):
        self._site.ids.add(race_id := new_id())
        return await put(self._store, log, race_id)

    async def _say(self, kind, place):
        socket = await self._site.api.socket(place, await self["bystander"], of=kind)
        await socket.send("chat", text="Hello")
        line = await socket.until("chat")
        await socket.websocket.close()
        return line["id"]

    async def _silence(self, role, place):
        player = await self._site.player()
        await self._do(role, "PUT", f"{place}/silenced/{player['id']}")
        return player["id"]
