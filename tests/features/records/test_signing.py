import asyncio

from samedeal.features.records.signing_keys import SigningKeys
from samedeal.live.store import open_store
from samedeal.protocol.records import Key
from samedeal.records.signatures import public_key


async def test_processes_that_start_at_once_agree_on_one_key_that_outlives_a_crash(redis):
    async with open_store(redis.url) as one, open_store(redis.url) as other:
        racing = [SigningKeys(store.database).secret() for store in (one, other) * 5]
        (secret,) = set(await asyncio.gather(*racing))
    redis.kill()
    redis.start()
    async with open_store(redis.url) as store:
        assert await SigningKeys(store.database).secret() == secret
        assert await SigningKeys(store.database).keys() == [Key(public_key(secret), retired=False)]


async def test_a_rotation_retires_the_key_for_everybody(store):
    server, host = SigningKeys(store.database), SigningKeys(store.database)
    used = [await server.secret()]
    for _ in range(2):
        await host.rotate()
        used.append(await server.secret())
    first, second, third = map(public_key, used)
    assert len({first, second, third}) == 3
    assert await server.keys() == [Key(third, False), Key(second, True), Key(first, True)]
