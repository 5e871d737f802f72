"""The finished races, in the one order in which the league counts them. Primary data."""

import asyncio
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec import Struct, msgpack

from samedeal.infra.keys import PARTITIONS, RaceKeys, partition_key
from samedeal.infra.redis.database import Argument, Database, Script
from samedeal.live.effects import Effect
from samedeal.protocol.policy import Policy
from samedeal.protocol.views import Kind, SeatStatus
from samedeal.race.policies import POLICY_OF_KIND
from samedeal.race.state import Race

RESULTS, POSITIONS = "sd:{league}:results", "sd:{league}:positions"

_OLDEST_OF_AN_OUTBOX = 4

_ENTER = Script(__package__, "enter_results")


class Skill(Struct, frozen=True, array_like=True, gc=False):
    mu: float
    sigma: float
    races: int

    @property
    def rating(self) -> int:
        return round(self.mu)


class Run(Struct, frozen=True, array_like=True, gc=False):
    """One seat's end. A rated race gets `before` and `after` when it is counted."""

    seat: int
    player: str
    bot: bool
    level: str | None
    place: int
    status: SeatStatus
    home: int
    score: int
    time_ms: int
    hinted: bool
    before: Skill | None = None
    after: Skill | None = None
    hurried: bool = False


class Against(Struct, frozen=True, array_like=True, gc=False):
    """The ghost that a race was against, whose run it was, and who came where."""

    ghost: str
    owner: str
    bot: bool
    place: int
    ghost_place: int


class Result(Struct, frozen=True, array_like=True):
    """All that the league needs of a log. Stored, so a field is only ever added last.

    `opening_moves` is None in a result from before that field, `against` and `hurried` were kept.
    `own_policy` is None where the policy is that of the `kind`, which keeps most results short.
    """

    race: str
    at: int
    game: str
    kind: Kind
    listed: bool
    rated: bool
    known_deal: bool
    embargo_until: int | None
    runs: tuple[Run, ...]
    opening_moves: int | None = None
    against: Against | None = None
    own_policy: Policy | None = None

    @property
    def policy(self) -> Policy:
        return self.own_policy or POLICY_OF_KIND[self.kind]

    def run_of(self, player: str) -> Run:
        return next(run for run in self.runs if run.player == player)


decode_result = msgpack.Decoder(Result).decode


def add_to_outbox(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    yield "ZADD", keys.shared("outbox"), race.at, keys.id


class Results:
    """A result's position counts from 1, and never changes. `POSITIONS` is only an index."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def awaiting(self) -> list[str]:
        """The races that have waited longest in the outboxes, in the order that they ended."""
        outboxes = await asyncio.gather(*map(self._oldest, PARTITIONS))
        return [race_id.decode() for _, race_id in sorted(chain(*outboxes))]

    async def dismiss(self, race_id: str) -> None:
        """Take a race out of its outbox."""
        await self._database.call("ZREM", RaceKeys(race_id).shared("outbox"), race_id)

    async def enter(self, results: Sequence[Result]) -> None:
        """Add those that are not there yet."""
        pairs: list[Argument] = []
        for result in results:
            pairs += (result.race, msgpack.encode(result))
        await self._database.run(_ENTER, (RESULTS, POSITIONS), *pairs)

    async def count(self) -> int:
        return int(await self._database.call("XLEN", RESULTS))

    async def after(self, position: int, most: int) -> list[Result]:
        entries = await self._database.call("XRANGE", RESULTS, position + 1, "+", "COUNT", most)
        return [decode_result(fields[1]) for _, fields in entries]

    async def position(self, race_id: str) -> int | None:
        position = await self._database.call("HGET", POSITIONS, race_id)
        return int(position) if position else None

    async def index(self, first: int, results: Sequence[Result]) -> None:
        """Note anew where these results stand, of which the first is at position `first`."""
        pairs = ((result.race, str(position)) for position, result in enumerate(results, first))
        await self._database.call("HSET", POSITIONS, *chain(*pairs))

    async def _oldest(self, partition: int) -> list[tuple[float, bytes]]:
        outbox, last = partition_key(partition, "outbox"), _OLDEST_OF_AN_OUTBOX - 1
        found = await self._database.call("ZRANGE", outbox, 0, last, "WITHSCORES")
        return list(zip(map(float, found[1::2]), found[::2], strict=True))
