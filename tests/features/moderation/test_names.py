"""A ban takes a name off every page and frees the seats, and a moderator's rename holds."""

import re

import pytest

from samedeal.features.registry import FEATURES
from samedeal.race.policies import DAILY
from samedeal.web.routing import PREFIX
from tests.features.chat.support import Lobby, say
from tests.features.moderation.support import as_operator
from tests.features.tournaments.support import cup, open_races
from tests.support.clients import eventually
from tests.support.runs import against, alone
from tests.support.seasons import MATCH, finished, put

NAME = "Zyxwort"


async def everywhere(api, backstage):
    """A player who has been all over the site, a rival, and each kind of id that paths take."""
    pest, rival = await api.player(NAME), await api.player("Rita")
    store, now = backstage.store, backstage.store.clock.now()
    match = finished(pest["id"], rival["id"], won_in_ms=90_000, at=now - 200_000, **MATCH)
    daily = finished(pest["id"], policy=DAILY, embargo_until=now + 60_000, at=now - 5000)
    source = await put(store, alone(pest["id"], after_ms=60_000))
    challenge = await put(store, alone(rival["id"], after_ms=60_000))
    ghosts = [
        (await api.post(f"/races/{race}/ghost", rival)).json()["id"] for race in (source, challenge)
    ]
    logs = (match, daily, against(source, rival["id"]), against(challenge, pest["id"]))
    races = [source, *[await put(store, log) for log in logs]]

    first = await api.create(rival, seats=2, listed=True)
    for socket in (running := await api.start(first["id"], [pest, rival])).sockets:
        await socket.command("stop")
    await say(running.sockets[0], "Good game")
    rematch = (await api.post(f"/races/{first['id']}/rematch", rival)).json()
    hosted = await api.create(pest, seats=3, listed=True)
    await api.join(hosted["id"], pest)
    races += (first["id"], rematch["id"], hosted["id"])

    played, coming = [await cup(api, ["Tom"], listed=True) for _ in range(2)]
    for each in (played, coming):
        each.players.append(pest)
        await each.ask("POST", "/join", pest)
    await played.play(open_races(await played.start(1))[0], winner=pest)
    await played.until(lambda view: view["status"] == "finished")

    async def is_counted():
        return len((await api.get(f"/players/{pest['id']}/races", pest)).json()["races"]) == 6

    await eventually(is_counted)
    ids = {
        "player_id": [pest["id"], rival["id"]],
        "race_id": races,
        "series_id": [first["id"]],
        "ghost_id": ghosts,
        "tournament_id": [played.id, coming.id],
    }
    return pest, rival, ids


async def places_showing(api, viewer, ids, name):
    """Every page and route that can be read, but for the moderators' own."""
    paths = [each.path for feature in FEATURES for each in feature.pages]
    paths += (PREFIX + e.path for f in FEATURES for e in f.endpoints if e.method == "GET")
    found = set()
    for path in (each for each in paths if "/moderation" not in each):
        if path.endswith(("/review", "/qr.svg")):
            continue  # They are slow, and hold no text of players'.
        kind = re.search(r"\{(\w+)\}", path)
        for value in ids.get(kind[1], []) if kind else [""]:
            address = re.sub(r"\{\w+\}", value, path) + "?game=munger&wait=0"
            answer = await api.http.get(address, headers={"Authorization": f"Bearer {viewer}"})
            assert answer.status_code < 500, address
            found |= {path} if name in answer.text else set()
    for kind, of in (("race_id", "races"), ("tournament_id", "tournaments")):
        for value in ids[kind]:
            found |= {of} if name in str((await api.socket(value, of=of)).snapshot) else set()
    return found


async def test_a_name_goes_from_every_page_route_and_snapshot(api, backstage):
    pest, rival, ids = await everywhere(api, backstage)

    async def showing(name):
        return await places_showing(api, rival["token"], ids, name)

    async def listing_shows(name):
        return name in (await api.get("/tournaments")).text

    await eventually(lambda: listing_shows(NAME))
    before = await showing(NAME)
    assert {
        "/",
        "/leaderboards",
        "/g/{ghost_id}",
        "/s/{series_id}",
        "races",
        "tournaments",
    } < before
    assert len(before) > 20

    await as_operator(backstage.store, "rename", pest, "Quibbler")
    await eventually(lambda: listing_shows("Quibbler"))
    assert await showing(NAME) == set()

    await as_operator(backstage.store, "ban", pest)
    await eventually(lambda: listing_shows("Banned player"))
    assert await showing("Quibbler") == set()

    await as_operator(backstage.store, "unban", pest)
    await eventually(lambda: listing_shows("Quibbler"))
    assert await showing("Quibbler") == before


async def test_a_rename_holds_until_it_is_unlocked(api, mod):
    pest = await api.player(NAME)
    await mod.do(f"players/{pest['id']}/rename", name=" Quibbler ")

    undone = await api.request("PATCH", "/me", pest, json={"name": NAME})
    await mod.do(f"players/{pest['id']}/unlock")
    chosen = await api.request("PATCH", "/me", pest, json={"name": "Pat"})

    assert (undone.status_code, undone.json()["error"]["reason"]) == (403, "name_locked")
    assert chosen.json()["name"] == "Pat"


async def test_a_racer_sees_at_once_what_was_imposed_on_a_rival_who_has_ended(api, backstage):
    lobby = await Lobby.opened(api)
    ann, bob = await lobby.start()
    line = await say(bob, "Hello")
    await bob.command("stop")

    await as_operator(backstage.store, "rename", lobby.bob, "Robert")
    await ann.until("renamed", name="Robert")
    if not any(each.get("name") == "Robert" and "text" in each for each in ann.received):
        await ann.until("chat", id=line["id"], name="Robert", text="Hello")
    assert "chat_deleted" not in [each["type"] for each in ann.received]

    await as_operator(backstage.store, "ban", lobby.bob)
    await ann.until("renamed", name="Banned player")
    await as_operator(backstage.store, "unban", lobby.bob)
    await ann.until("renamed", name="Robert")


async def test_a_line_keeps_the_imposed_name_after_the_unlocking(api, backstage):
    lobby = await Lobby.opened(api)
    await say(*await lobby.sockets(lobby.cy), "Hello")

    await as_operator(backstage.store, "rename", lobby.cy, "Cyril")
    await as_operator(backstage.store, "unlock", lobby.cy)

    [late] = await lobby.sockets(None)
    if late.snapshot["chat"][0]["name"] != "Cyril":
        await late.until("chat", name="Cyril")


@pytest.mark.parametrize(("action", "shown"), [("rename", "Robert"), ("ban", "Banned player")])
async def test_a_running_rounds_table_shows_it_at_once(api, backstage, action, shown):
    event = await cup(api)
    await event.start(1)
    socket = await event.socket()

    await as_operator(backstage.store, action, event.players[1], *[shown] * (action == "rename"))

    while shown not in str(await socket.next()):
        pass


async def test_a_ban_frees_seats_and_places_that_nobody_is_looking_at(api, backstage):
    lobby = await Lobby.opened(api)
    await lobby.finish()
    rematch, seated = await lobby.rematch(), await api.create(lobby.ann, seats=2)
    await api.join(seated["id"], lobby.bob)
    event = await cup(api, [])
    await event.ask("POST", "/join", lobby.bob)
    assert (await backstage.hub.race(rematch.id)).expected == {lobby.ann["id"], lobby.bob["id"]}

    await as_operator(backstage.store, "ban", lobby.bob)

    async def is_out():
        races = [await backstage.hub.race(each) for each in (rematch.id, seated["id"])]
        return not any(lobby.bob["id"] in race.expected for race in races)

    await eventually(is_out)
    await event.until(lambda view: view["entrants"] == 0)
