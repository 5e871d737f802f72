import pytest

from samedeal.features.accounts.devices import MOST_DEVICES, Devices
from samedeal.features.accounts.recovery import plain_code
from samedeal.infra.tokens import DEVICES, device_id, token_hash
from samedeal.web.device_labels import label_of
from tests.support.members import refused

FIREFOX = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:128.0) Gecko/20100101 Firefox/128.0"


async def new_code(api, player):
    return (await api.post("/me/recovery-code", player)).json()["code"]


async def recover(api, code):
    return await api.post("/recover", json={"code": code}, headers={"User-Agent": FIREFOX})


async def devices_of(api, player):
    return (await api.get("/me/devices", player)).json()["devices"]


async def sign_out(api, player, device, **query):
    return await api.request("DELETE", f"/me/devices/{device['id']}", player, params=query)


@pytest.mark.parametrize(
    ("user_agent", "label"),
    [
        (FIREFOX, "Firefox on Windows"),
        ("Mozilla/5.0 (Windows NT 10.0) Chrome/126.0 Safari/537.36 Edg/126.0", "Edge on Windows"),
        ("Mozilla/5.0 (Linux; Android 10; K) Chrome/126.0 Safari/537.36", "Chrome on Android"),
        ("Mozilla/5.0 (Linux; Android 14; wv) Chrome/126.0 Safari/537.36", "An app on Android"),
        ("Mozilla/5.0 (iPhone; like Mac OS X) Mobile/15E148 Safari/604.1", "Safari on iPhone"),
        ("Mozilla/5.0 <script>", "A browser"),
        ("python-httpx/0.28", "A program"),
    ],
)
def test_a_device_is_named_in_a_few_words(user_agent, label):
    assert label_of(user_agent) == label


def test_a_code_is_read_as_people_write_it():
    assert plain_code(" oO0q \u2013 iIl1\nzsgb_u\uff41 ") == "000011112568VA"


async def test_a_recovery_code_works_until_it_is_replaced(api, backstage):
    ann = await api.player("Ann")
    first = await new_code(api, ann)
    for typed in (first, first.lower().replace("-", " ")):
        assert (await api.get("/me", (await recover(api, typed)).json())).json()["id"] == ann["id"]
    assert refused(await recover(api, first[:-1])) == (400, "not_a_recovery_code")
    second = await new_code(api, ann)
    assert refused(await recover(api, first)) == (403, "wrong_recovery_code")
    await backstage.store.players.set_banned(ann["id"], True)
    assert refused(await recover(api, second)) == (403, "banned")
    await backstage.store.players.erase(ann["id"])
    assert refused(await recover(api, second)) == (403, "wrong_recovery_code")


async def test_a_player_signs_out_only_their_own_devices(api):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    code = await new_code(api, ann)
    laptop, phone = [(await recover(api, code)).json() for _ in range(2)]
    this, *others = await devices_of(api, laptop)
    assert [each["current"] for each in (this, *others)] == [True, False, False]
    assert {each["label"] for each in others} == {"A program", "Firefox on Windows"}
    assert refused(await sign_out(api, bob, this)) == (404, "no_such_device")

    link = (await api.post("/links", laptop)).json()
    await sign_out(api, ann, this)
    assert [(await api.get("/me", each)).status_code for each in (laptop, phone)] == [401, 200]
    assert (await api.post("/links/redeem", json={"code": link["code"]})).status_code == 404
    await api.request("DELETE", "/me/devices", ann)
    assert [(await api.get("/me", each)).status_code for each in (ann, phone)] == [200, 401]
    [last] = await devices_of(api, ann)
    assert (await sign_out(api, ann, last)).status_code == 204


async def test_the_last_way_to_be_a_player_is_signed_out_only_by_force(api):
    ann = await api.player()
    [last] = await devices_of(api, ann)
    assert refused(await sign_out(api, ann, last)) == (409, "last_device")
    assert (await sign_out(api, ann, last, force=True)).status_code == 204
    assert (await api.get("/me", ann)).status_code == 401


async def test_a_token_from_before_devices_were_noted_is_listed_and_works(api, backstage):
    old = await api.player()
    new = (await recover(api, await new_code(api, old))).json()
    await backstage.store.database.call("HDEL", DEVICES, device_id(token_hash(old["token"])))
    _, unused = await devices_of(api, new)
    assert (unused["label"], unused["added_at"], unused["used_at"]) == (
        "Unknown device",
        None,
        None,
    )
    used, _ = await devices_of(api, old)
    assert (used["label"], used["added_at"], used["used_at"] > 0) == ("A program", None, True)


async def test_one_device_too_many_displaces_the_one_used_longest_ago(store):
    ann, devices = await store.players.add("Ann"), Devices(store.database)
    await store.database.call("HSET", DEVICES, device_id(token_hash(ann.token)), "1 1 Old")
    for _ in range(MOST_DEVICES):
        await devices.add(ann, "New")
    assert [each.label for each in await devices.of(ann.id)] == ["New"] * MOST_DEVICES
    assert await store.database.call("HLEN", DEVICES) == MOST_DEVICES
    assert not await store.players.knows(ann.token)
