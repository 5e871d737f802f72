"""Plays races and tournaments while faults strike, and then holds the logs to the promise."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from time import monotonic

from samedeal.features.chat.storage import StoredChat
from samedeal.live.store import open_store
from samedeal.race.series import origin_id
from samedeal.race.transitions import fold
from tests.faults.checks import breaches
from tests.faults.crowd import Crowd
from tests.faults.cup_checks import cup_breaches, cups_of
from tests.faults.processes import Node
from tests.faults.stored import StoredLogs

FORMATS = ("points", "knockout")

_PATIENCE_S = 90
_ARCHIVED_WITHIN_S = 60


@dataclass
class Report:
    """`pauses` holds, for each fault, the seconds from its undoing until moves flowed again."""

    races: int = 0
    tally: Counter = field(default_factory=Counter)
    pauses: dict = field(default_factory=dict)
    breaches: list = field(default_factory=list)


class World:
    """The seed fixes the deals, the moves and the faults. Timing is the machine's."""

    def __init__(self, redis, servers, seed, formats=FORMATS, archive=None, **pace):
        self.archive = archive
        self.formats = formats
        self.redis = redis
        self.servers = servers
        self.random = Random(seed)
        self.crowd = Crowd([server.port for server in servers], seed, **pace)
        self.in_loop = asyncio.get_running_loop().call_soon_threadsafe

    def any_primary(self):
        return self.random.choice(self.redis.primaries())

    async def endure(self, faults, moves_between=100, at_once=6, on_fault=lambda name: None):
        report = Report(tally=self.crowd.tally)
        async with asyncio.TaskGroup() as tasks:
            playing = tasks.create_task(self.crowd.run(at_once, self.formats))
            await self._moves(moves_between)
            for fault in faults:
                on_fault(fault.__name__)
                await asyncio.to_thread(self._strike, fault)
                undone_at = monotonic()
                await self._moves(1)
                report.pauses.setdefault(fault.__name__, []).append(monotonic() - undone_at)
                await self._moves(moves_between)
            self.crowd.leaving = True
            await asyncio.wait([playing], timeout=_PATIENCE_S)
            playing.cancel()
        report.races = len(self.crowd.races)
        report.breaches += [("protocol", mishap) for mishap in self.crowd.mishaps]
        await self._check(report)
        return report

    async def _check(self, report):
        """It reads past the servers, whose memory could hide a loss."""
        async with open_store(self.redis.url) as store:
            stored = StoredLogs(store.database, self.archive)
            report.breaches += await self._left_behind(stored) if self.archive else []
            logs = {race.id: [] for race in self.crowd.races} | await stored.read_all("race")
            cups = cups_of(await stored.read_all("tournament"), logs)
            for race in self.crowd.races:
                race.chat = await _chat(store, race.id, logs[race.id])
        report.tally["archived logs"] = stored.archived
        report.breaches += stored.breaches
        for race in self.crowd.races:
            report.breaches += breaches(race, logs)
        for cup in self.crowd.cups:
            report.breaches += cup_breaches(cup, cups[cup.id])

    async def _left_behind(self, stored):
        left, give_up_at = [race.id for race in self.crowd.races], monotonic() + _ARCHIVED_WITHIN_S
        while (left := await stored.still_in_redis(left)) and monotonic() < give_up_at:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        return [("archive", f"race {each} has not left Redis") for each in left]

    def _strike(self, fault):
        self.redis.settle()
        fault(self)
        self.redis.settle()

    async def _moves(self, count):
        """Wait for that many more to be acknowledged."""
        tally = self.crowd.tally
        wanted = tally["moves"] + count
        while (seen := tally["moves"]) < wanted:
            give_up_at = monotonic() + _PATIENCE_S
            while tally["moves"] == seen:
                assert monotonic() < give_up_at, "no move is acknowledged any more"
                await asyncio.sleep(0.02)


def start_nodes(stack, folder, redis, awaited, archive=None, count=2, **options):
    """With an archive, each race moves there as soon as it has ended."""
    flags = ["--redis-replicas", awaited]
    flags += ["--archive", archive.url, "--archive-after", 0] if archive else []
    nodes = []
    for place in range(count):
        own = {"env": archive.environment(place)} if archive else {}
        node = Node(folder / f"node-{place}", redis.url, *flags, **own, **options)
        nodes.append(stack.enter_context(node))
    return nodes


async def _chat(store, race_id, log):
    chat_id = origin_id(race_id, fold(log[:2])) if log else race_id
    lines, _ = await StoredChat(store, chat_id).read([])
    return lines
