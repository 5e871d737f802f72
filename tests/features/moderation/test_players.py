import pytest

from samedeal.features.moderation import actions
from samedeal.features.moderation.actions import ActionLog, Words
from samedeal.features.registry import FEATURES
from samedeal.hosting.backup.contents import is_left_out
from tests.features.chat.support import Lobby, say
from tests.features.moderation.support import Moderator, as_operator
from tests.features.tournaments.support import refusal

TABS = [page.path for feature in FEATURES for page in feature.pages if "/moderation" in page.path]


async def stored_by_moderation(store):
    """Its keys, and all that they hold as text."""
    readers = {b"hash": ["HGETALL"], b"zset": ["ZRANGE", 0, -1], b"stream": ["XRANGE", "-", "+"]}
    keys, call = (
        [key async for key in store.database.scan("sd:{moderation}:*")],
        store.database.call,
    )
    reads = [(key, readers[await call("TYPE", key)]) for key in keys]
    return keys, str([await call(command, key, *rest) for key, (command, *rest) in reads])


@pytest.mark.parametrize("action", ["remove_moderator", "ban"])
async def test_a_moderator_loses_every_tab_at_once(api, backstage, mod, action):
    async def statuses():
        headers = {"Authorization": f"Bearer {mod.player['token']}"}
        paths = [*TABS, "/api/v1/moderation/reports"]
        return {(await api.http.get(path, headers=headers)).status_code for path in paths}

    assert await statuses() == {200}
    await as_operator(backstage.store, action, mod.player)
    assert await statuses() == {403}
    await as_operator(backstage.store, "unban", mod.player)
    assert await statuses() == {403}


async def test_players_are_found_by_name_id_or_address_and_the_banned_by_their_own_name(api, mod):
    longer, exact = await api.player("Old Çédric the Bold"), await api.player("cedric")
    await mod.do(f"players/{longer['id']}/ban")

    async def found(text):
        return [(p["name"], p["banned"]) for p in (await mod.get("players", q=text))["players"]]

    assert await found("CED RIC") == [("cedric", False), ("Old Çédric the Bold", True)]
    for text in (exact["id"], f" https://club.example.org/cards/p/{exact['id']}/?rivals=9#rivals"):
        assert await found(text) == [("cedric", False)]
    assert ("Old Çédric the Bold", True) in await found("")


async def test_only_the_operator_can_become_ban_or_erase_a_moderator(api, backstage, mod):
    other = (await Moderator.appointed(api, backstage.store, "Otto")).player

    for action, body in (("link", {}), ("ban", {}), ("erase", {"confirm": True})):
        answer = await mod.ask(f"players/{other['id']}/{action}", **body)
        assert refusal(answer) == (403, "moderator_protected")

    link = await as_operator(backstage.store, "link", other, "")
    assert (await api.post("/links/redeem", json={"code": link.code})).json()["id"] == other["id"]


async def test_a_device_link_ends_when_its_player_becomes_a_moderator(api, backstage, mod):
    bob = await api.player("Bob")
    link = await mod.do(f"players/{bob['id']}/link")
    assert (await api.http.get(link["url"])).status_code == 200

    await as_operator(backstage.store, "appoint", bob)

    assert (
        refusal(await api.post("/links/redeem", json={"code": link["code"]}))[1] == "link_expired"
    )


async def test_bad_input_is_refused_and_not_recorded(api, mod):
    bob = f"players/{(await api.player('Bob'))['id']}"
    asked = [
        await mod.ask(f"{bob}/erase"),
        await mod.ask(f"{bob}/rename", name="Banned player"),
        await mod.ask(f"{bob}/ban", reason="x" * 201),
        await mod.ask(f"{bob}/ban", reason="two\nlines"),
        await mod.ask("players/nobody/ban"),
        await api.get("/moderation/actions?before=0-0", mod.player),
    ]

    assert [refusal(each)[1] for each in asked] == [
        "erasure_unconfirmed",
        "name_reserved",
        "note_too_long",
        "note_has_controls",
        "no_such_player",
        "invalid_field",
    ]
    assert await mod.actions() == []


async def test_each_action_is_recorded_with_who_whom_and_why(api, mod):
    bob = await api.player("Bob")
    await mod.do(f"players/{bob['id']}/rename", name="Rob", reason=" Rude ")
    await mod.do(f"players/{bob['id']}/ban")
    invitation = await mod.do("invitations", note="For Cy")
    await mod.do(f"invitations/{invitation['id']}/revoke")

    renamed, banned, *others = await mod.actions()

    assert renamed["by"]["name"] == "Mona"
    assert [renamed[key] for key in ("old_name", "new_name", "reason")] == ["Bob", "Rob", "Rude"]
    assert (banned["action"], banned["player"]) == ("ban", {"player": bob["id"], "name": "Rob"})
    assert [(each["action"], each["invitation"]) for each in others] == [
        ("invite", invitation["id"]),
        ("revoke", invitation["id"]),
    ]
    assert (await mod.get("invitations"))["invitations"][0]["status"] == "revoked"


@pytest.mark.parametrize("by_themselves", [False, True])
async def test_an_erased_name_is_in_no_report_and_no_action(api, backstage, mod, by_themselves):
    lobby, pest = await Lobby.opened(api), await api.player("Snarkel")
    [socket] = await lobby.sockets(pest)
    for text in ("I am Snarkel", "Snarkel again"):
        await lobby.ask("POST", f"/chat/{(await say(socket, text))['id']}/reports", lobby.ann)
    await mod.do(f"reports/{(await mod.reports())[0]['id']}/delete-line", reason="Snarkel is rude")
    await mod.do(f"players/{pest['id']}/rename", name="Snarkel II")
    await api.post(f"/players/{pest['id']}/reports", lobby.ann, json={"note": "Still Snarkel"})
    await api.post(f"/players/{lobby.bob['id']}/reports", pest)
    keys, stored = await stored_by_moderation(backstage.store)
    assert "Snarkel" in stored
    assert len(keys) == 5
    assert not any(map(is_left_out, keys))

    if by_themselves:
        await api.request("DELETE", "/me", pest)
    else:
        await mod.do(f"players/{pest['id']}/erase", confirm=True, reason="snarkel II asked")
        assert (await mod.actions())[-1]["reason"] == "Former player asked"

    assert "snarkel" not in (await stored_by_moderation(backstage.store))[1].lower()
    assert {each["player"]["name"] for each in await mod.actions()} == {"Former player"}
    assert [each["complaints"][0]["by"]["name"] for each in await mod.reports()] == [
        "Former player"
    ]


async def test_the_record_is_read_in_pages_that_miss_nothing(backstage, mod):
    log = ActionLog(backstage.store)
    for number in range(60):
        await log.add(None, "unlist", Words(f"{number}"), race="r")

    first = await mod.get("actions")
    second = await mod.get("actions", before=first["older"])

    reasons = [each["reason"] for each in first["actions"] + second["actions"]]
    assert (len(first["actions"]), reasons[:60]) == (50, [f"{n}" for n in range(59, -1, -1)])


async def test_the_oldest_action_goes_with_its_words(store, monkeypatch):
    monkeypatch.setattr(actions, "MOST_ACTIONS", 2)
    log = ActionLog(store)

    for player in ("ann", "bob", "cy"):
        await log.add(None, "ban", Words(f"why {player}"), player=player)

    assert [each.words.reason for each in await log.read(None, 9)] == ["why cy", "why bob"]
    assert "ann" not in (await stored_by_moderation(store))[1]


async def test_health_counts_and_warns(api, backstage, mod):
    before = await mod.get("health")
    await api.player("Bob")
    await backstage.store.database.ask_all("CONFIG", "SET", "appendfsync", "everysec")
    try:
        after = await mod.get("health")
    finally:
        await backstage.store.database.ask_all("CONFIG", "SET", "appendfsync", "always")

    assert (before["warnings"], after["players"] - before["players"]) == ([], 1)
    assert ["appendfsync" in each for each in after["warnings"]] == [True]


async def test_an_invitations_note_cannot_reach_the_operators_terminal_with_controls(mod):
    answer = await mod.ask("invitations", note="For Cy\n\x1b[2J")
    assert (answer.status_code, answer.json()["error"]["reason"]) == (400, "note_has_controls")
