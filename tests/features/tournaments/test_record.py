"""A tournament's record from a real server."""

import json

from jsonschema import Draft202012Validator

from samedeal.cli.verify import verify
from samedeal.hosting.installation import open_installation
from samedeal.hosting.private_redis import private_url
from samedeal.hosting.schemas import documents
from samedeal.infra.keys import RaceKeys
from tests.features.tournaments.support import cup, open_races, refusal
from tests.records.tournaments.cups import ID, Cup
from tests.support.commands import invoke


def fits(name, value, pointer=None):
    schema = json.loads(documents()[name])
    Draft202012Validator({"$ref": pointer, **schema} if pointer else schema).validate(value)


async def test_a_knockout_with_a_bye_and_a_forfeit_verifies(api, server):
    event = await cup(api, format="knockout")
    path, socket = f"/tournaments/{event.id}/record", await event.socket(event.players[0])
    [race] = open_races(await event.start(1))
    leaver = next(each for each in event.players if each["id"] in race["players"])
    await event.ask("POST", "/withdraw", leaver)
    await event.until(lambda view: not open_races(view))
    [final] = open_races(await event.start(2))
    early = await api.get(path)
    await event.play(final, next(each for each in event.players if each["id"] in final["players"]))
    view = await event.until(lambda view: view["status"] == "finished")

    record = await api.get(path)
    verdict = (await api.post("/verify", content=record.content)).json()
    key = (await api.get("/keys")).json()["keys"][0]["key"]
    by_link = invoke(verify, f"{server.url}/t/{event.id}", "--key", key, "--json")

    assert (early.status_code, early.json()["error"]["code"]) == (409, "not_finished")
    assert (verdict["valid"], verdict["standings"]) == (True, view["standings"])
    assert verdict["tournament"]["commitment"] == view["commitment"]
    assert (by_link.exit_code, json.loads(by_link.stdout)) == (0, verdict)
    assert (await api.get(f"/races/{final['id']}/record")).content in record.content
    assert (await api.request("HEAD", path)).status_code == 200
    fits("tournament-record.json", record.json())
    fits("openapi.json", verdict, "#/components/schemas/TournamentVerdict")
    await socket.until("update")
    for message in {each["type"]: each for each in socket.received}.values():
        fits("tournament-message.json", message)


async def test_one_that_is_unknown_or_cancelled_has_no_record(api):
    event = await cup(api, names=())
    await event.ask("POST", "/end")
    assert refusal(await event.ask("GET", "/record")) == (409, "tournament_has_no_record")
    for unknown in ("222222222222", "x"):
        assert (await api.get(f"/tournaments/{unknown}/record")).status_code == 404


async def test_long_races_are_served_and_a_lost_one_is_named(api, server):
    event = Cup([f"p{n}" for n in range(65)]).play_round(moves=20)
    async with open_installation(private_url(server.data_dir)) as store:
        await event.put(store)
        record = await api.get(f"/tournaments/{ID}/record")
        lost = RaceKeys(next(iter(event.races)))
        await store.database.call("RENAME", lost.head, lost.own("aside"))
        refused = await api.get(f"/tournaments/{ID}/record")
        await store.database.call("RENAME", lost.own("aside"), lost.head)

    assert (await api.post("/verify", content=record.content)).json()["valid"]
    assert (refused.status_code, lost.id in refused.json()["error"]["message"]) == (503, True)
