"""Turns a finished race into a result, trusting no stored event."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from msgspec import MsgspecError
from msgspec.structs import replace

from samedeal.features.ghosts.runs import compare, follow
from samedeal.features.results.log import Against, Result, Run
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.live.entries import Entry, decode
from samedeal.live.logs import Logs, NoSuchRace
from samedeal.race.events import Created
from samedeal.race.policies import POLICY_OF_KIND, policy_of
from samedeal.race.state import Race
from samedeal.records.faults import Impossible
from samedeal.records.hurrying import was_hurried
from samedeal.records.judging import judge

# Judging this many events takes a few milliseconds. A longer log goes to a worker.
_LONGEST_ON_THE_LOOP = 400
_LONG_JOB_EVENTS = 10_000
_UNREADABLE = (MsgspecError, ValueError, LookupError, TypeError)


class Unsound(Exception):
    """A log that cannot be read or cannot have happened. It counts for nothing."""


class Missing(Unsound):
    pass


class Referee:
    def __init__(self, logs: Logs, jobs: JobQueue) -> None:
        self._logs = logs
        self._jobs = jobs
        self._turn = asyncio.Lock()

    async def result(self, race_id: str, live: Race | None = None) -> Result | None:
        """None for a race that has not finished. Raises `Unsound`, or a passing `Refusal`.

        `live` is the race as this process has just stored it, each event decided as it came.
        A race that can reach a board or a ghost's page is judged from its log all the same.
        """
        if live and live.policy.leaderboard == "none" and not live.rated:
            return result_of(race_id, live)
        entries = await self._read(race_id)
        source_entries = await self._source_log(entries)
        if (events := len(entries) + len(source_entries)) > _LONGEST_ON_THE_LOOP:
            job = (race_id, entries, source_entries)
            long = events > _LONG_JOB_EVENTS
            return await self._jobs.run(_judged, *job, priority=Priority.NORMAL, long=long)
        # One log a loop turn, so that a backlog does not hold up the races in play.
        async with self._turn:
            await asyncio.sleep(0)
            return _judged(race_id, entries, source_entries)

    async def _read(self, race_id: str) -> list[Entry]:
        try:
            return await self._logs.read_entries(race_id)
        except NoSuchRace:
            raise Missing("Its log is missing.") from None
        except ValueError as error:
            raise Unsound(str(error)) from None

    async def _source_log(self, entries: Sequence[Entry]) -> list[Entry]:
        """That of a ghost race's ghost. Empty for any other race, and if it has been lost."""
        with suppress(Unsound, *_UNREADABLE):
            created = decode(entries[0])
            if isinstance(created, Created) and policy_of(created).leaderboard == "ghost":
                return await self._read(created.source.race) if created.source else []
        return []


def result_of(race_id: str, race: Race, against: Against | None = None) -> Result:
    created, runs = race.created, []
    for end in race.standings:
        seat = race.seats[end.seat]
        who = (end.seat, end.player, seat.bot, seat.level)
        run = Run(*who, end.place, end.status, end.home, end.score, end.time_ms, seat.hinted)
        runs.append(replace(run, hurried=was_hurried(race, end.seat)))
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
        opening_moves=len(race.dealt.opening),
        against=against,
        own_policy=None if race.policy == POLICY_OF_KIND[created.kind] else race.policy,
    )


def _judged(
    race_id: str, entries: Sequence[Entry], source_entries: Sequence[Entry]
) -> Result | None:
    try:
        race = judge(map(decode, entries))
    except Impossible as error:
        raise Unsound(f"Event {error.fault.seq}: {error.fault.message}") from None
    except _UNREADABLE as error:
        raise Unsound(f"Its log cannot be read. {error}") from None
    if race.status != "finished":
        return None
    return result_of(race_id, race, _against(race, source_entries))


def _against(race: Race, source_entries: Sequence[Entry]) -> Against | None:
    """A ghost race whose source is damaged still counts, without a verdict."""
    if source_entries and (source := race.created.source):
        with suppress(*_UNREADABLE):
            seat = source.seat or 0
            recorded, _ = follow([decode(entry) for entry in source_entries], seat)
            return compare(race, source.race, recorded, seat)
    return None
