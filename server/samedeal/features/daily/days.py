"""UTC days, counted from 1 January 1970, and streaks of them."""

from collections.abc import Sequence
from datetime import date, timedelta

from samedeal.features.daily.wire import Streak
from samedeal.infra.clock import DAY_MS
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings, usual_time_limit_s
from samedeal.race.rulesets import latest_ruleset
from samedeal.rules.games import GAMES

_FIRST = date(1970, 1, 1)


def daily_settings(game: str) -> Settings:
    """A run's embargo is worked out from its settings, so all runs of a deal must have the same."""
    limit = usual_time_limit_s(GAMES[game])
    return Settings(game, 1, limit, countdown_s=3, undo="safe", watch="sealed")


def day_at(ms: int) -> int:
    return ms // DAY_MS


def end_of(day: int) -> int:
    return (day + 1) * DAY_MS


def embargo_end(day: int, game: str) -> int:
    """The time at which a run that began at the day's last moment must have ended."""
    settings = daily_settings(game)
    seconds = settings.countdown_s + settings.time_limit_s
    return end_of(day) + seconds * 1000 + latest_ruleset().credit_a_run_ms


def date_of(day: int) -> date:
    return _FIRST + timedelta(day)


def read_day(text: str | None, today: int) -> int:
    """The day that an ISO date names. Without a text, today."""
    try:
        day = today if text is None else (date.fromisoformat(text) - _FIRST).days
    except ValueError:
        raise Refusal.of("invalid_day", today=str(date_of(today))) from None
    if not 0 < day <= today:
        raise Refusal.of("no_such_day", today=str(date_of(today)))
    return day


def streak(days: Sequence[int], today: int) -> Streak:
    """`days` must be in order. A streak ends once a whole day has passed without a run."""
    length = best = 0
    for place, day in enumerate(days):
        length = length + 1 if place and days[place - 1] == day - 1 else 1
        best = max(best, length)
    return Streak(length if days and days[-1] >= today - 1 else 0, best)
