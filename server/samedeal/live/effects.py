"""What an append changes besides the log. It all happens in the same atomic step."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Argument
from samedeal.infra.seats import seat_entry
from samedeal.live.listing import ATTENDED_UNTIL, LATELY, summarize
from samedeal.race.state import Race

Effect: TypeAlias = tuple[str, str, *tuple[Argument, ...]]

CANCELLED_KEPT_MS = 24 * 60 * 60 * 1000


def effects(keys: RaceKeys, before: Race | None, race: Race) -> Iterable[Effect]:
    """Commands, each with its key second. An ordinary move has none."""
    if (
        before is not None
        and before.seat_of is race.seat_of
        and before.status == race.status
        and before.ends_at == race.ends_at
    ):
        return ()
    return (*_indexes(keys, race), *_seats(keys, before, race))


def _indexes(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    if race.deadline is None:
        yield "ZREM", keys.shared("deadlines"), keys.id
    else:
        yield "ZADD", keys.shared("deadlines"), race.deadline, keys.id
    if race.created.rated:
        yield "SREM" if race.over else "SADD", keys.shared("rated"), keys.id
    if race.starts_at and any(seat.level for seat in race.seats.values()):
        yield "SREM" if race.over else "SADD", keys.shared("bots"), keys.id
    if race.settings.listed:
        yield from _listing(keys, race)
    if race.status == "finished":
        yield "ZADD", keys.shared("outbox"), race.at, keys.id
    if race.status == "cancelled":
        yield "PEXPIRE", keys.log, CANCELLED_KEPT_MS
        yield "PEXPIRE", keys.head, CANCELLED_KEPT_MS


def _seats(keys: RaceKeys, before: Race | None, race: Race) -> Iterator[Effect]:
    held, holds = (set() if not each or each.over else set(each.seat_of) for each in (before, race))
    for player in holds - held:
        yield "ZADD", keys.shared("seated"), 0, seat_entry(player, keys.id)
    for player in held - holds:
        yield "ZREM", keys.shared("seated"), seat_entry(player, keys.id)


def _listing(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    if race.over:
        yield "HDEL", keys.shared("listed"), keys.id
        yield "HDEL", keys.shared(ATTENDED_UNTIL), keys.id
    else:
        yield "HSET", keys.shared("listed"), keys.id, summarize(keys.id, race)
    if race.status == "finished":
        yield "LPUSH", keys.shared("lately"), summarize(keys.id, race)
        yield "LTRIM", keys.shared("lately"), 0, LATELY - 1
