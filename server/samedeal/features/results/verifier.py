"""Turns a finished race into a result, after checking every event in its log."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import MsgspecError
from msgspec.structs import replace

from samedeal.features.results.effort import different_moves
from samedeal.features.results.extensions import SourceComparer
from samedeal.features.results.result import Comparison, Result, Run
from samedeal.infra.archive.problems import BadCopy
from samedeal.infra.event_log import Entry
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.live.entries import decode
from samedeal.live.logs import Logs, NoSuchRace
from samedeal.race.events import Created
from samedeal.race.policies import policy_of
from samedeal.race.state import Race
from samedeal.records.fast_forward import was_hurried
from samedeal.records.faults import Impossible
from samedeal.records.judge import judge
from samedeal.web.extensions import Extensions

# Judging this many events takes a few milliseconds. A longer log goes to a worker.
_LONGEST_ON_THE_LOOP = 400
_LONG_JOB_EVENTS = 10_000
_UNREADABLE = (MsgspecError, ValueError, LookupError, TypeError)


class InvalidLog(Exception):
    """A log that cannot be read or cannot have happened. It counts for nothing."""


class MissingLog(InvalidLog):
    pass


class _Source(NamedTuple):
    comparer: SourceComparer
    entries: Sequence[Entry]


class ResultVerifier:
    def __init__(self, logs: Logs, jobs: JobQueue, extensions: Extensions) -> None:
        self._comparers = {each.leaderboard: each for each in extensions.of(SourceComparer)}
        self._logs = logs
        self._jobs = jobs
        self._one_at_a_time = asyncio.Lock()

    async def result(self, race_id: str, live: Race | None = None) -> Result | None:
        """None for a race that has not finished. Raises `InvalidLog`, or a temporary `Refusal`.

        `live` is the race as this process has just stored it. It saves reading the log, but only
        for a race that affects no rating or leaderboard.
        """
        if live and live.policy.leaderboard == "none" and not live.rated:
            return result_of(race_id, live)
        entries = await self._read(race_id)
        source = await self._source(entries)
        if (events := len(entries) + (len(source.entries) if source else 0)) > _LONGEST_ON_THE_LOOP:
            job = (race_id, entries, source)
            long = events > _LONG_JOB_EVENTS
            return await self._jobs.run(_verified, *job, priority=Priority.NORMAL, long=long)
        # One log in each pass of the loop, so that a backlog does not hold up the races in play.
        async with self._one_at_a_time:
            await asyncio.sleep(0)
            return _verified(race_id, entries, source)

    async def _read(self, race_id: str) -> list[Entry]:
        try:
            return await self._logs.read_entries(race_id)
        except NoSuchRace:
            raise MissingLog("Its log is missing.") from None
        except BadCopy as problem:
            raise InvalidLog(problem.cause) from None
        except ValueError as error:
            raise InvalidLog(str(error)) from None

    async def _source(self, entries: Sequence[Entry]) -> _Source | None:
        """None unless the race is to be compared with its source, and that log can be read."""
        with suppress(InvalidLog, *_UNREADABLE):
            created = decode(entries[0])
            if isinstance(created, Created) and created.source:
                comparer = self._comparers.get(policy_of(created).leaderboard)
                if comparer:
                    return _Source(comparer, await self._read(created.source.race))
        return None


def result_of(race_id: str, race: Race, against: Comparison | None = None) -> Result:
    created, runs = race.created, []
    for end in race.standings:
        seat = race.seats[end.seat]
        who = (end.seat, end.player, seat.bot, seat.level)
        run = Run(*who, end.place, end.status, end.home, end.score, end.time_ms, seat.hinted)
        hurried, moves = was_hurried(race, end.seat), different_moves(seat) if race.rated else 0
        runs.append(replace(run, hurried=hurried, lag_ms=seat.lag_ms, different_moves=moves))
    return Result(
        race=race_id,
        at=race.at,
        game=created.game,
        kind=created.kind,
        listed=race.settings.listed,
        rated=race.rated and len(runs) > 1 and not any(run.bot for run in runs),
        known_deal=created.known_deal,
        embargo_until=created.embargo_until,
        runs=tuple(runs),
        opening_moves=len(race.dealt.opening),
        against=against,
        rules_version=created.rules_version,
        outage_ms=race.outage_ms,
        tournament=created.assignment.tournament if created.assignment else None,
    ).with_origin(created)


def _verified(race_id: str, entries: Sequence[Entry], source: _Source | None) -> Result | None:
    try:
        race = judge(map(decode, entries))
    except Impossible as error:
        raise InvalidLog(f"Event {error.fault.seq}: {error.fault.message}") from None
    except _UNREADABLE as error:
        raise InvalidLog(f"Its log cannot be read. {error}") from None
    if race.status != "finished":
        return None
    return result_of(race_id, race, _compare(race, source) if source else None)


def _compare(race: Race, source: _Source) -> Comparison | None:
    """A race whose source is damaged still counts, without a comparison."""
    with suppress(*_UNREADABLE):
        return source.comparer.compare(race, [decode(entry) for entry in source.entries])
    return None
