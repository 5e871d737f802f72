import asyncio
from itertools import pairwise

import pytest

from samedeal.infra.cache import VersionedCache
from samedeal.infra.pacer import GROUP, Pacer


@pytest.fixture
def cache(store):
    return VersionedCache(10, len, Pacer(store.database))


class Builder:
    """Each build gives a new value, once `ready` is set."""

    def __init__(self, size=1):
        self.size, self.builds, self.ready = size, 0, asyncio.Event()
        self.ready.set()

    async def __call__(self):
        self.builds += 1
        value = [self.builds] * self.size
        await self.ready.wait()
        return value


async def test_callers_share_a_build_that_outlives_the_one_who_began_it(cache):
    build = Builder()
    build.ready.clear()
    first, *others = (asyncio.create_task(cache.get("a", 1, build)) for _ in range(3))
    await asyncio.sleep(0)
    first.cancel()
    await asyncio.wait([first])
    build.ready.set()

    assert await asyncio.gather(*others) == [[1], [1]]
    assert await cache.get("a", 1, build) == [1]


async def test_a_caller_never_gets_another_version_even_while_that_is_being_built(cache):
    build = Builder()

    assert await asyncio.gather(cache.get("a", 1, build), cache.get("a", 2, build)) == [[1], [2]]
    assert await cache.get("a", 3, build) == [3]


async def test_an_error_reaches_the_caller_and_is_not_kept(cache):
    async def fail():
        raise KeyError

    with pytest.raises(KeyError):
        await cache.get("a", 1, fail)
    assert await cache.get("a", 1, Builder()) == [1]


async def test_the_least_recently_used_goes_and_what_cannot_fit_is_not_kept(cache):
    build, too_large = Builder(size=4), Builder(size=11)

    assert [(await cache.get(key, 1, build))[0] for key in "abacab"] == [1, 2, 1, 3, 1, 4]
    assert [(await cache.get("z", 1, too_large))[0] for _ in range(2)] == [1, 2]


async def test_a_crowd_goes_on_a_group_at_a_time_after_a_build(cache):
    build, resumed, seen = Builder(), [], {3 * GROUP}

    async def read():
        resumed.append(await cache.get("a", 1, build))

    crowd = asyncio.gather(*(read() for _ in range(3 * GROUP)))
    while not crowd.done():
        seen.add(len(resumed))
        await asyncio.sleep(0)

    assert max(later - earlier for earlier, later in pairwise(sorted(seen))) <= GROUP
