"""An installation with every kind of data, made and looked at as its users would."""

import asyncio
from functools import partial
from random import Random

from samedeal.cli.keys import keys
from samedeal.cli.players import players as moderation
from samedeal.players.players import make_player
from samedeal.rules import GAMES, Table
from tests.support.clients import eventually
from tests.support.commands import succeed
from tests.support.deals import winnable


async def populate(api, storage):
    """`storage` is the flags that name its Redis. Returns who and what is there."""
    ann, bob, cy, dee = [await api.player(name) for name in ("Ann", "李雷", "Cy", "Dee")]
    seed, line = winnable("munger")
    races = {}

    async def post(path, player, **body):
        answer = await api.post(path, player, json=body or None)
        assert answer.is_success, (path, answer.text)
        return answer.json()

    async def play(name, race_id, lines, players=(ann, bob)):
        races[name] = race_id
        sockets = (await api.start(race_id, players[: len(lines)])).sockets
        for socket, commands in zip(sockets, lines, strict=True):
            await socket.play(commands)

    async def create(**settings):
        return (await api.create(ann, **{"time_limit_s": 3600, **settings}))["id"]

    async def rated():
        match, _ = await asyncio.gather(*(post("/queue", p, game="munger") for p in (ann, bob)))
        races["rated"] = match["race"]
        loser, winner = (await api.start(match["race"], (ann, bob))).sockets
        await loser.play(["stop"])
        await _score(winner)
        await winner.play(["stop"])

    async def daily():
        run = await post("/daily", cy, game="munger")
        await play("daily", run["id"], [["draw", "stop"]], [cy])

    async def against_a_bot():
        race_id = await create(seed=seed)
        await post(f"/races/{race_id}/bots", ann, level="expert")
        await play("bot", race_id, [["draw"]])
        await eventually(partial(_has_moved, api, race_id))

    await asyncio.gather(rated(), daily(), against_a_bot())
    await play("won", await create(seed=seed, listed=True), [line, [*line[:3], "stop"]])
    await play("running", await create(listed=True), [["draw", "draw"], ["draw"]])
    await play("hinted", await create(seats=1), [["draw"]])
    await post(f"/races/{races['hinted']}/hint", ann)
    races["rematch"] = (await post(f"/races/{races['won']}/rematch", bob))["id"]
    ghost = await post(f"/races/{races['won']}/ghost", ann, seat=0)
    races["ghost"] = (await post(f"/ghosts/{ghost['id']}/races", cy))["id"]
    phone = await post("/links/redeem", None, code=(await post("/links", ann))["code"])
    assert (await api.request("DELETE", "/me", cy)).is_success

    assert (await api.get(f"/races/{races['won']}/record")).is_success
    succeed(keys, "--rotate", *storage)
    succeed(moderation, "ban", dee["id"], *storage)
    await eventually(partial(_is_counted, api, bob, races["won"]))
    players = {"ann": ann, "phone": phone, "bob": bob, "erased": cy, "banned": dee}
    return {"players": players, "races": races, "ghost": ghost["id"]}


async def observe(api, contents):
    """All that neither a restore nor the passing of time may change."""
    players, races = contents["players"], contents["races"]
    ann = players["ann"]

    async def get(path, player=None):
        return (await api.get(path, player)).json()

    seen = {
        "keys": await get("/keys"),
        "ghost": await get(f"/ghosts/{contents['ghost']}"),
        "leaderboard": await get("/leaderboard?game=munger"),
        "ratings": await get(f"/races/{races['rated']}/ratings"),
        "rematch": (await api.race(races["won"]))["rematch"],
    }
    for name, player in players.items():
        me = await get("/me", player)
        seen[f"token of {name}"] = me.get("name") or me["error"]["code"]
    for name, race_id in races.items():
        race = await api.race(race_id, ann)
        people = [seat for seat in race["seats"] if not seat["bot"]]
        seen[f"{name} race"] = {
            "terms": [race[key] for key in ("kind", "game", "commitment", "starts_at")],
            "seats": [[seat["name"], seat["level"], seat["hinted"]] for seat in race["seats"]],
            "runs": [[seat["moves"], seat["score"]] for seat in people],
        }
    for name in ("won", "rated"):
        record = await api.get(f"/races/{races[name]}/record")
        seen[f"{name} verdict"] = (await api.post("/verify", content=record.content)).json()
    history = (await get(f"/players/{ann['id']}/races", ann))["races"]
    seen["history"] = [each for each in history if each["id"] in (races["won"], races["rated"])]
    return seen


async def _score(socket):
    """Play a secret deal until it has given some points."""
    player = make_player("plain", Random(1))
    while not (seat := (await socket.sync())["race"]["seats"][socket.snapshot["you"]])["score"]:
        table = Table.from_board(GAMES["munger"], seat["board"], seat["redeals"])
        await socket.play([str(player.choose(table))])


async def _has_moved(api, race_id):
    return any(seat["bot"] and seat["moves"] for seat in (await api.race(race_id))["seats"])


async def _is_counted(api, player, race_id):
    history = (await api.get(f"/players/{player['id']}/races", player)).json()
    return len(history["races"]) == 2 and history["races"][0]["id"] == race_id
