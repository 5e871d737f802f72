from samedeal.features.accounts.links import DeviceLinks
from samedeal.features.accounts.pruning import UNUSED_MS, GuestPruner
from samedeal.features.accounts.recovery import RecoveryCodes
from samedeal.infra.clock import DAY_MS
from samedeal.infra.players import GUESTS, MODERATORS
from samedeal.infra.tokens import DEVICES, device_id, token_hash
from samedeal.web.config import Config
from tests.support.members import member


async def prune(store, after_ms=0, **config):
    await GuestPruner(Config(redis_url="", **config), store).prune(store.clock.now() + after_ms)


async def long_gone(store):
    guest = await store.players.add("Guest", prunable=True)
    await store.database.call("ZADD", GUESTS, 1, guest.id)
    await store.database.call("HSET", DEVICES, device_id(token_hash(guest.token)), "1 1 Old")
    return guest


async def look(store, guest):
    return await store.players.holder(token_hash(guest.token), "New", acting=False)


async def test_an_idle_guest_goes_after_the_stated_time_and_leaves_nothing(store, redis):
    guest = await store.players.add("Guest", prunable=True)
    await prune(store, UNUSED_MS)
    assert await store.players.find(guest.id)
    await prune(store, UNUSED_MS + DAY_MS)
    assert redis.command("KEYS", "*") == []


async def test_a_guest_with_anything_to_keep_stays(store):
    players, parts = store.players, (store.database, store.clock, store.players)
    guests = [await long_gone(store) for _ in range(6)]
    banned, moderator, renamed, with_code, with_link, idle = (each.id for each in guests)
    earlier = (await players.add("Earlier")).id
    await players.set_banned(banned, True)
    await store.database.call("SADD", MODERATORS, moderator)
    await players.rename_and_lock(renamed, "Kind Soul")
    await RecoveryCodes(*parts).make(with_code)
    await DeviceLinks(*parts).make(with_link, "")
    await prune(store, 2 * UNUSED_MS)
    left = {each async for each, _ in players.everyone()}
    assert left == {earlier, *(each.id for each in guests)} - {idle}


async def test_a_guest_who_returns_while_the_pruner_works_stays(store):
    guest = await long_gone(store)
    await look(store, guest)
    assert not await store.players.prune(guest.id, store.clock.now() - UNUSED_MS)


async def test_having_been_a_member_counts_after_the_site_opens_again(store):
    guest = await long_gone(store)
    await prune(store, members_only=True)
    await prune(store)
    assert await store.players.find(guest.id)


async def test_a_use_is_noted_once_and_a_full_redis_loses_nobody(store, redis):
    ann, bob = await long_gone(store), await long_gone(store)
    await look(store, ann)
    changes = redis.command("INFO")["rdb_changes_since_last_save"]
    await look(store, ann)
    assert redis.command("INFO")["rdb_changes_since_last_save"] == changes
    installation = await store.players.installation(create=True)
    redis.command("CONFIG", "SET", "maxmemory", 1)
    assert await store.players.installation(create=True) == installation
    assert (await look(store, bob)).id == bob.id
    redis.command("CONFIG", "SET", "maxmemory", 0)
    await prune(store)
    assert await store.players.find(bob.id)


async def test_only_a_guest_who_has_done_nothing_but_look_is_prunable(api, backstage):
    looker, host, racer, organiser, entrant = [await api.player() for _ in range(5)]
    invited = await member(api, backstage.store)
    race_id = (await api.create(host))["id"]
    await api.join(race_id, racer)
    await api.race(race_id, looker)
    await api.socket(race_id, looker)
    plan = {"name": "Cup", "format": "points", "rounds": [{"game": "munger"}]}
    cup = (await api.post("/tournaments", organiser, json=plan)).json()
    await api.post(f"/tournaments/{cup['id']}/join", entrant)
    ids = [each["id"] for each in (looker, host, racer, organiser, entrant, invited)]
    scores = await backstage.store.database.call("ZMSCORE", GUESTS, *ids)
    assert [bool(each) for each in scores] == [True] + [False] * 5
