import asyncio

import pytest

from samedeal.features.moderation import reports
from samedeal.features.moderation.reports import Reports, Subject
from samedeal.protocol.errors import Refusal
from tests.features.chat.support import Lobby, say
from tests.features.moderation.support import Moderator
from tests.features.tournaments.support import cup, open_races, refusal


async def report(api, path, by, **body):
    return await api.post(f"{path}/reports", by, json=body)


async def test_complaints_of_one_name_make_one_report_that_keeps_the_name(api, mod):
    ann, bob, pest = [await api.player(name) for name in ("Ann", "Bob", "<b>Rude</b>")]
    for by, note in ((ann, "Look"), (ann, "Again"), (bob, "")):
        assert (await report(api, f"/players/{pest['id']}", by, note=note)).status_code == 204
    await api.request("PATCH", "/me", pest, json={"name": "Nice"})

    [found] = await mod.reports()

    assert (found["name"], found["player"]["name"], found["line"]) == ("<b>Rude</b>", "Nice", None)
    assert [(c["by"]["name"], c["note"]) for c in found["complaints"]] == [
        ("Ann", "Look"),
        ("Bob", ""),
    ]
    assert refusal(await mod.ask(f"reports/{found['id']}/delete-line"))[1] == "report_has_no_line"
    await mod.do(f"players/{pest['id']}/rename", name="Pat")
    assert await mod.reports() == []


async def test_a_report_cannot_be_forged_and_outlasts_its_line(api, mod):
    lobby = await Lobby.opened(api)
    line = await say(*await lobby.sockets(lobby.bob), "You stink")
    path = f"/races/{lobby.id}/chat/{line['id']}"

    assert refusal(await report(api, path, lobby.cy, text="Worse"))[1] == "invalid_input"
    assert refusal(await report(api, path, lobby.bob))[1] == "own_report"
    await report(api, path, lobby.cy)
    await api.request("DELETE", path, lobby.ann)
    assert refusal(await report(api, path, lobby.ann)) == (404, "line_gone")

    assert [each["line"]["text"] for each in await mod.reports()] == ["You stink"]
    await mod.do(f"players/{lobby.bob['id']}/ban")
    assert await mod.reports() == []
    assert [each["text"] for each in (await mod.actions())[0]["lines"]] == ["You stink"]


async def test_two_moderators_who_act_at_once_leave_one_record(api, backstage, mod):
    other, lobby = await Moderator.appointed(api, backstage.store, "Otto"), await Lobby.opened(api)
    [socket] = await lobby.sockets(lobby.bob)
    line = await say(socket, "You stink")
    await report(api, f"/races/{lobby.id}/chat/{line['id']}", lobby.cy)
    path = f"reports/{(await mod.reports())[0]['id']}/delete-line"

    await asyncio.gather(mod.do(path), other.do(path))

    await socket.until("chat_deleted", ids=[line["id"]])
    assert len(await mod.actions() + await other.actions()) == 1


@pytest.mark.parametrize("of", ["races", "tournaments"])
async def test_a_racing_moderator_is_shown_no_line_that_is_held_back(api, backstage, mod, of):
    other = await Moderator.appointed(api, backstage.store, "Otto")
    bob, cy = await api.player("Bob"), await api.player("Cy")
    if of == "races":
        place = race_id = (await api.create(bob, seats=2))["id"]
    else:
        event = await cup(api, [])
        for player in (mod.player, bob):
            await event.ask("POST", "/join", player)
        place, race_id = event.id, open_races(await event.start(1))[0]["id"]
    racing, _ = (await api.start(race_id, [mod.player, bob])).sockets
    spectator = await api.socket(place, cy, of=of)
    for text in ("The ace is in t3", "A king is under it"):
        path = f"/{of}/{place}/chat/{(await say(spectator, text))['id']}"
        assert refusal(await report(api, path, bob)) == (404, "line_gone")
        await report(api, path, other.player, note=f"He said: {text}")
    await other.do(f"reports/{(await other.reports())[0]['id']}/dismiss", reason="The ace, he said")

    assert await mod.get("reports") == {"reports": [], "total": 0}
    assert "The ace" not in str((await mod.get("actions"))["actions"][0])

    await racing.command("stop")
    assert [each["line"]["text"] for each in await mod.reports()] == ["A king is under it"]
    assert (await mod.get("actions"))["actions"][0]["lines"][0]["text"] == "The ace is in t3"


async def test_a_ban_withdraws_the_reports_that_nobody_else_has_made(api, mod):
    ann, bob, pest = [await api.player(name) for name in ("Ann", "Bob", "Pest")]
    for about, by in ((ann, pest), (bob, pest), (bob, ann)):
        await report(api, f"/players/{about['id']}", by)

    await mod.do(f"players/{pest['id']}/ban")

    assert [each["name"] for each in await mod.reports()] == ["Bob"]


async def test_reports_are_limited_in_rate_number_and_age(node, monkeypatch):
    monkeypatch.setattr(reports, "MOST_REPORTS", 11)
    stored = Reports(node.store)

    async def refused(name, reporter):
        try:
            await stored.add(Subject("pest", name), reporter, "", limited=True)
        except Refusal as raised:
            return raised.reason

    assert [await refused(f"{n}", "ann") for n in range(11)] == [None] * 10 + ["too_many_reports"]
    assert [await refused(name, "bob") for name in "xy"] == [None, "reports_full"]
    assert {await refused("x", f"guest {n}") for n in range(12)} == {None}
    assert max(len(each.complaints) for each in await stored.all()) == 10

    node.skip(reports.REPORT_LIFE_MS)
    assert await stored.all() == []
