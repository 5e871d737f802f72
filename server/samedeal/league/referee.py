"""Turns a finished race into a result, trusting no stored event."""

import asyncio
from collections.abc import Sequence

from msgspec import MsgspecError

from samedeal.hub.workers import Workers
from samedeal.race.state import Race
from samedeal.records.faults import Impossible
from samedeal.records.judging import judge
from samedeal.store.entries import Entry, decode
from samedeal.store.logs import Logs, NoSuchRace
from samedeal.store.results import Result, Run

# Judging this many events takes a few milliseconds. A longer log goes to a worker.
_LONGEST_ON_THE_LOOP = 400


class Unsound(Exception):
    """A log that cannot be read or cannot have happened. It counts for nothing."""


class Missing(Unsound):
    pass


class Referee:
    def __init__(self, logs: Logs, workers: Workers) -> None:
        self._logs = logs
        self._workers = workers
        self._turn = asyncio.Lock()

    async def result(self, race_id: str, live: Race | None = None) -> Result | None:
        """None for a race that has not finished. Raises `Unsound`, or a passing `Refusal`.

        `live` is the race as this process has just stored it, each event decided as it came.
        A race that can reach a board is judged from its log all the same.
        """
        if live and live.created.kind not in ("match", "daily"):
            return result_of(race_id, live)
        try:
            entries = await self._logs.read_entries(race_id)
        except NoSuchRace:
            raise Missing("Its log is missing.") from None
        except ValueError as error:
            raise Unsound(str(error)) from None
        if len(entries) > _LONGEST_ON_THE_LOOP:
            return await self._workers.run(_judged, race_id, entries)
        # One log a loop turn, so that a backlog does not hold up the races in play.
        async with self._turn:
            await asyncio.sleep(0)
            return _judged(race_id, entries)


def result_of(race_id: str, race: Race) -> Result:
    created, runs = race.created, []
    for end in race.standings:
        seat = race.seats[end.seat]
        who = (end.seat, end.player, seat.bot, seat.level)
        runs.append(Run(*who, end.place, end.status, end.home, end.score, end.time_ms, seat.hinted))
    return Result(
        race=race_id,
        at=race.at,
        game=created.game,
        kind=created.kind,
        listed=race.settings.listed,
        rated=race.rated and len(runs) > 1,
        known_deal=created.known_deal,
        embargo_until=created.embargo_until,
        runs=tuple(runs),
    )


def _judged(race_id: str, entries: Sequence[Entry]) -> Result | None:
    try:
        race = judge(map(decode, entries))
    except Impossible as error:
        raise Unsound(f"Event {error.fault.seq}: {error.fault.message}") from None
    except (MsgspecError, ValueError, LookupError, TypeError) as error:
        raise Unsound(f"Its log cannot be read. {error}") from None
    return result_of(race_id, race) if race.status == "finished" else None
