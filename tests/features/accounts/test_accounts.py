import asyncio
import json

import pytest
from typer.testing import CliRunner

from samedeal.cli.players import players as commands
from samedeal.features.accounts.links import LINK_LIFE_MS
from tests.support.seasons import MATCH, finished
from tests.support.servers import samedeal


async def redeem(api, link):
    return await api.post("/links/redeem", json={"code": link["code"]})


async def test_a_new_name_shows_in_earlier_races(api, backstage):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    [race_id] = await backstage.play(finished(ann["id"], bob["id"], **MATCH))
    renamed = await api.request("PATCH", "/me", ann, json={"name": " Zoë "})
    assert renamed.json() == {"id": ann["id"], "name": "Zoë", "bot": False}
    assert (await api.race(race_id))["standings"][0]["name"] == "Zoë"
    assert (await api.get(f"/players/{bob['id']}")).json()["rivals"][0]["name"] == "Zoë"


@pytest.mark.parametrize(
    "name",
    [
        "",
        "\u200b",
        "a\nb",
        "x" * 33,
        None,
        "Former player",
        "FORMER  p1ayer.",
        "F\u043ermer\u200bplayer",
    ],
)
async def test_a_bad_name_changes_nothing(api, name):
    ann = await api.player("Ann")
    assert (await api.request("PATCH", "/me", ann, json={"name": name})).status_code == 400
    assert (await api.get("/me", ann)).json()["name"] == "Ann"


async def test_a_link_works_once_and_looking_at_it_does_not_count(api, backstage):
    ann = await api.player("Ann")
    link = (await api.post("/links", ann)).json()
    life_ms = await backstage.store.database.call("PTTL", f"sd:{{players}}:link:{ann['id']}")
    assert 0 < life_ms <= LINK_LIFE_MS
    assert "Play as <bdi>Ann</bdi>" in (await api.http.get(link["url"])).text
    answers = await asyncio.gather(*(redeem(api, link) for _ in range(5)))
    assert sorted(each.status_code for each in answers) == [200, 404, 404, 404, 404]
    [phone] = [each.json() for each in answers if each.is_success]
    assert phone["token"] != ann["token"]
    assert {(await api.get("/me", each)).json()["id"] for each in (ann, phone)} == {ann["id"]}
    assert (await api.http.get(link["url"])).status_code == 404


async def test_only_the_latest_link_works(api):
    ann = await api.player()
    first, second = [(await api.post("/links", ann)).json() for _ in range(2)]
    for code in (first["code"], ann["id"], second["code"][:-1], ""):
        assert (await redeem(api, {"code": code})).status_code == 404
    assert (await redeem(api, second)).status_code == 200


async def test_erasing_takes_the_name_everywhere_and_leaves_the_logs_valid(api, backstage):
    name = "Quite Unique"
    ann, bob = await api.player(name), await api.player("Bob")
    [race_id] = await backstage.play(finished(ann["id"], bob["id"], won_in_ms=1000, **MATCH))
    ghost = (await api.post(f"/races/{race_id}/ghost", ann)).json()
    phone = (await redeem(api, (await api.post("/links", ann)).json())).json()
    unused = (await api.post("/links", ann)).json()
    paths = [
        *(f"/races/{race_id}{each}" for each in ("", "/record")),
        *(f"/players/{bob['id']}{each}" for each in ("", "/races", "/export?format=csv")),
        *(f"/leaderboard{each}?game=munger" for each in ("", "/fastest")),
        f"/ghosts/{ghost['id']}",
    ]
    for path in paths:
        assert name in (await api.get(path)).text

    assert (await api.request("DELETE", "/me", ann)).status_code == 204
    for path in paths:
        answer = await api.get(path)
        assert answer.is_success
        assert name not in answer.text
    assert [(await api.get("/me", each)).status_code for each in (ann, phone)] == [401, 401]
    assert (await redeem(api, unused)).status_code == 404
    assert (await api.get(f"/players/{ann['id']}")).status_code == 404
    record = await api.get(f"/races/{race_id}/record")
    assert (await api.post("/verify", content=record.content)).json()["valid"]
    await backstage.store.players.rename(ann["id"], "Too late")
    assert await backstage.store.players.find(ann["id"]) is None


async def test_the_host_finds_renames_bans_and_erases(server, api):
    troll = await api.player("Tr\u200bÖll")

    async def players(*arguments):
        words = [*arguments, *map(str, server.storage)]
        return await asyncio.to_thread(CliRunner().invoke, commands, words)

    async def me():
        answer = (await api.get("/me", troll)).json()
        return answer.get("name") or answer["error"]["code"]

    await players("ban", f"{server.url}/p/{troll['id']}")
    assert await me() == "banned"
    finding = ("players", "find", "troll", "--json", *server.storage)
    found = json.loads((await asyncio.to_thread(samedeal, *finding)).stdout)
    assert found == {"players": [{"id": troll["id"], "name": troll["name"], "banned": True}]}
    await players("rename", troll["id"], "Kind Soul")
    await players("unban", troll["id"])
    unconfirmed = await players("erase", troll["id"])
    assert (unconfirmed.exit_code, "--yes" in unconfirmed.stderr) == (2, True)
    assert await me() == "Kind Soul"
    erased = await players("erase", troll["id"], "--yes")
    assert erased.stdout == f"Kind Soul ({troll['id']}) has been erased.\n"
    assert await me() == "unauthorized"
    missing = await players("ban", troll["id"])
    assert (missing.exit_code, "No player has that id" in missing.stderr) == (2, True)
