"""Times, names and results as the pages write them. The templates have these as filters."""

from datetime import UTC, datetime


def race_time(ms: int) -> str:
    """`3:07.4`, rounded down like the browser's."""
    minutes, tenths = divmod(ms // 100, 600)
    return f"{minutes}:{tenths // 10:02}.{tenths % 10}"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def ordinal(place: int) -> str:
    suffixes = {} if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{place}{suffixes.get(place % 10, 'th')}"


def ago(at: int) -> str:
    """How long ago a time in epoch milliseconds was, or its date after a week."""
    then = datetime.fromtimestamp(at / 1000, UTC)
    minutes = int((datetime.now(UTC) - then).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    if minutes < 60:
        return f"{minutes} min ago"
    if minutes < 24 * 60:
        return f"{minutes // 60} h ago"
    if minutes < 7 * 24 * 60:
        return f"{plural(minutes // (24 * 60), 'day')} ago"
    return f"{then.day} {then:%b %Y}"


def utc(at: int, pattern: str) -> str:
    return datetime.fromtimestamp(at // 1000, UTC).strftime(pattern)


def name_text(name: str, bot: bool = False) -> str:
    """A name for a title or a sentence, isolated only if it could reorder its neighbours."""
    shown = name if name.isascii() else f"\u2068{name}\u2069"
    return f"{shown} (bot)" if bot else shown
