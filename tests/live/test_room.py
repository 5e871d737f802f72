"""The log and the room, with an aggregate that is no race: a counter that closes on time."""

import asyncio
from contextlib import aclosing, asynccontextmanager
from functools import reduce

import pytest
from msgspec import Struct
from msgspec.structs import replace

from samedeal.infra.event_log import Aggregate, EventCodec, EventLog, Head
from samedeal.infra.keys import LogKeys, new_id
from samedeal.live.room import Room
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Sync

MOST = 20


class Opened(Struct):
    seq: int
    at: int
    closes_at: int


class Added(Struct):
    seq: int
    at: int


class Closed(Struct):
    seq: int
    at: int


class Counter(Struct):
    seq: int = 0
    at: int = 0
    deadline: int | None = None
    total: int = 0
    over: bool = False


def decide(counter, player, command, now):
    if counter.total == MOST:
        raise Refusal("full", "The counter is full.")
    return Added(counter.seq + 1, now)


def due(counter, now):
    return Closed(counter.seq + 1, now) if not counter.over and now >= counter.deadline else None


def evolve(counter, event):
    counter = replace(counter, seq=event.seq, at=event.at)
    match event:
        case Opened():
            return replace(counter, deadline=event.closes_at)
        case Added():
            return replace(counter, total=counter.total + 1)
    return replace(counter, deadline=None, over=True)


COUNTER = Aggregate(
    kind="counter",
    codec=EventCodec((Opened, Added, Closed), check_first=lambda fields: None),
    fold=lambda events: reduce(evolve, events, Counter()),
    decide=decide,
    due=due,
    evolve=evolve,
    missing=lambda: Refusal("not_found", "There is no such counter."),
)


class Audience(list):
    def __init__(self):
        self.told = asyncio.Queue()

    def welcome(self, connection, counter):
        self.append(connection)

    def publish(self, before, event, after):
        self.told.put_nowait(event)

    def reject(self, connection, n, refusal, counter):
        self.told.put_nowait(refusal.code)


def log_on(store, node):
    return EventLog(COUNTER, store.database, store.clock, node, effects=lambda *change: ())


async def opened(store, open_ms=60_000):
    keys, now = LogKeys("counter", new_id()), store.clock.now()
    events = [Opened(1, now, now + open_ms)]
    await log_on(store, "creator").append(keys, Head(), events, None, COUNTER.fold(events))
    return keys


@asynccontextmanager
async def room_on(store, keys, node="one"):
    async with aclosing(Room(keys, log_on(store, node), Audience())) as room:
        yield room


async def test_two_nodes_that_add_at_once_lose_nothing_and_stop_at_the_limit(store):
    keys = await opened(store)
    async with room_on(store, keys) as one, room_on(store, keys, "other") as other:

        async def add(room):
            return [(await room.ask("a", "add")).total for _ in range(MOST // 2)]

        ones, others = await asyncio.gather(add(one), add(other))

        assert sorted(ones + others) == list(range(1, MOST + 1))
        for room in (one, other):
            with pytest.raises(Refusal, match="full"):
                await room.ask("a", "add")


async def test_what_is_due_is_appended_and_published_unasked(store):
    keys = await opened(store, open_ms=50)
    async with room_on(store, keys) as room, room_on(store, keys, "other") as other:
        room.refresh()

        assert isinstance(await room.audience.told.get(), Closed)
        assert (await other.ask(None, Sync())).seq == 2


async def test_an_id_without_a_log_gets_the_aggregates_own_refusal(store):
    async with room_on(store, LogKeys("counter", new_id())) as room:
        with pytest.raises(Refusal, match="no such counter"):
            await room.ask(None, Sync())


@pytest.mark.parametrize("text", [b"nonsense", b'{"type": "dance"}', b"[" * 100, b"\xff"])
async def test_an_unreadable_message_is_answered_without_asking_redis(store, redis, text):
    async with room_on(store, await opened(store)) as room:
        connection = await room.connect(link=None, player="a", limited=False)
        redis.command("CONFIG", "RESETSTAT")

        connection.receive(text)

        assert await room.audience.told.get() == "bad_message"
        assert [*redis.command("INFO", "commandstats")] == ["cmdstat_config|resetstat"]
        connection.close()
