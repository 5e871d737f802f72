"""Data folders as a power cut leaves them."""

from contextlib import asynccontextmanager
from copy import copy

from samedeal.hosting import aof
from samedeal.hosting.installation import open_installation
from samedeal.hosting.private_redis import private_redis
from samedeal.infra.event_log import Head
from samedeal.live.entries import encode
from samedeal.race.transitions import fold
from tests.support.servers import RedisServer


@asynccontextmanager
async def private_store(folder, say=lambda message: None):
    with private_redis(folder, say, serving=False) as url:
        async with open_installation(url) as store:
            yield store


@asynccontextmanager
async def unguarded_store(folder):
    """On a Redis that deals with a torn write by itself, as the private one once did."""
    with RedisServer(folder, "--aof-load-truncated", "yes") as redis:
        async with open_installation(redis.url) as store:
            yield store


def last_file(folder):
    return aof.listed_files(folder / aof.FOLDER_NAME, "i")[-1]


def size(folder):
    return last_file(folder).stat().st_size


def cut(folder, missing):
    """Take that many bytes off the end of the last write."""
    with last_file(folder).open("r+b") as file:
        file.truncate(size(folder) - missing)


def cut_inside(folder, word):
    """Tear the last write in the middle of the last place where it has this word."""
    data = last_file(folder).read_bytes()
    cut(folder, len(data) - data.rindex(word) - len(word) // 2)


def fork(race):
    """A race that goes its own way from here."""
    other = copy(race)
    other.events = list(race.events)
    return other


async def append(store, keys, events, stored):
    """Append those of a log's events that come after the first `stored`."""
    head = Head().after(map(encode, events[:stored]))
    before = fold(events[:stored]) if stored else None
    assert await store.logs.append(keys, head, events[stored:], before, fold(events))


async def play(store, keys, race, *commands, player="a"):
    """One write, however many commands."""
    stored = len(race.events)
    await append(store, keys, race.wait(1).play(player, *commands).events, stored)
