import asyncio
import json

import pytest
from httpx import ASGITransport, AsyncClient

from samedeal.cli.invite import invite as command
from samedeal.features.members import invitations as module
from samedeal.features.members.invitations import Invitations
from samedeal.features.registry import FEATURES
from samedeal.infra.players import Players
from samedeal.protocol.errors import Refusal
from samedeal.web.app import create_app
from tests.support.commands import invoke, succeed
from tests.support.members import invite, member, refused
from tests.support.seasons import open_node


async def join(api, invitation, player=None, name="Ann", **options):
    body = {"name": name, "invitation": invitation}
    return await api.post("/players", player, json=body, **options)


async def test_a_class_shares_one_link_but_not_its_last_use(api, office):
    made = await invite(office, uses=3)
    answers = await asyncio.gather(*(join(api, made.code, name="Pupil") for _ in range(12)))
    assert [refused(each) for each in answers if each.is_error] == [(403, "invitation_used_up")] * 9
    assert [name async for _, name in office.players.everyone()].count("Pupil") == 3


async def test_a_failure_to_add_the_player_costs_no_use(redis, store, monkeypatch):
    async def add_while_full(*arguments, add=Players.add, **options):
        redis.command("CONFIG", "SET", "maxmemory", 1)
        try:
            return await add(*arguments, **options)
        finally:
            redis.command("CONFIG", "SET", "maxmemory", 0)

    made = await invite(store)
    monkeypatch.setattr(Players, "add", add_while_full)
    async with open_node(redis.url, members_only=True) as node:
        transport = ASGITransport(create_app(node.services, FEATURES))
        async with AsyncClient(transport=transport, base_url="http://127.0.0.1/api/v1") as http:
            body = {"invitation": made.code}
            assert (await http.post("/players", json=body)).status_code == 503
            monkeypatch.undo()
            assert (await http.post("/players", json=body)).status_code == 201


async def test_only_becoming_a_player_uses_an_invitation(api, office):
    ann, made = await member(api, office), await invite(office, origin=api.url)
    for path in ("", "/qr.svg"):
        assert (await api.http.get(made.url + path)).status_code == 200
    assert (await join(api, made.code, name="x" * 99)).status_code == 400
    assert refused(await join(api, made.code, ann)) == (409, "already_member")
    browser = {"Cookie": f"samedeal={ann['token']}"}
    assert refused(await join(api, made.code, headers=browser)) == (409, "already_member")
    assert "a member already" in (await api.http.get(made.url, headers=browser)).text
    assert (await join(api, f" {made.url}?from=chat ")).status_code == 201


async def test_an_invitation_that_does_not_work_says_why(api, office):
    expired, used, revoked, good = [await invite(office, days=each) for each in (-1, 1, 1, 1)]
    await join(api, used.code)
    await Invitations(office.database, office.clock).revoke(revoked.id)
    for code, reason, words in (
        (expired.code, "invitation_expired", "has expired"),
        (used.code, "invitation_used_up", "used up"),
        (revoked.code, "invitation_revoked", "been revoked"),
        (revoked.id, "invitation_unknown", "does not know"),
        (good.code[:-1], "invitation_unknown", "does not know"),
    ):
        assert refused(await join(api, code)) == (403, reason)
        page = await api.http.get(f"/invite/{code}")
        assert (page.status_code, words in page.text) == (403, True)


async def test_who_invited_whom_is_kept_and_a_ban_revokes_the_rest(api, office):
    invitations, mod = Invitations(office.database, office.clock), await member(api, office)
    made = await invite(office, by=mod["id"], uses=2, note="Class 4b")
    ann = (await join(api, made.code)).json()
    came = await invitations.admission_of(ann["id"])
    assert (came.invitation, came.by, came.note) == (made.id, mod["id"], "Class 4b")
    await office.players.set_banned(mod["id"], True)
    assert refused(await join(api, made.code)) == (403, "invitation_revoked")
    assert (await api.request("DELETE", "/me", ann)).status_code == 204
    assert await invitations.admission_of(ann["id"]) is None


async def test_ended_invitations_make_room_for_new_ones(store, monkeypatch):
    monkeypatch.setattr(module, "MOST_KEPT", 2)
    invitations = Invitations(store.database, store.clock)
    first, second = await invite(store), await invite(store)
    with pytest.raises(Refusal, match="Revoke one first"):
        await invite(store)
    await invitations.use(second.code, "somebody")
    third = await invite(store)
    assert {each.id for each in await invitations.all()} == {first.id, third.id}


def test_the_command_works_before_any_server_and_stores_no_code(tmp_path):
    place = ("--data-dir", tmp_path / "new")
    terms = ("--uses", 30, "--days", 0.5, "--public-url", "https://club.example.org/cards/")
    made = json.loads(succeed(command, *terms, "--json", *place))
    assert made["url"] == f"https://club.example.org/cards/invite/{made['code']}"
    assert made["expires_at"] - made["made_at"] == 12 * 60 * 60 * 1000
    stored = b"".join(each.read_bytes() for each in tmp_path.rglob("*.aof"))
    assert (made["id"].encode() in stored, made["code"].encode() in stored) == (True, False)
    succeed(command, "revoke", made["url"], *place)
    assert succeed(command, "list", *place).split()[:3] == [made["id"], "revoked", "0/30"]


async def test_the_command_works_beside_a_server(club, api):
    assert (await join(api, succeed(command, *club.storage))).status_code == 201
    for words, cause in (
        (["revoke", "nonsense"], "No invitation has that id"),
        (["revoke"], "after revoke"),
        (["--days", "nan"], "--days"),
        (["--note", "x" * 81], "--note"),
        (["--public-url", "club"], "--public-url"),
    ):
        done = invoke(command, *words, *club.storage)
        assert (done.exit_code, cause in done.stderr) == (2, True)
