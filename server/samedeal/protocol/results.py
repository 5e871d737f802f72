"""The feed of finished races."""

from msgspec import Struct

from samedeal.protocol.views import Standing


class FeedStanding(Standing, kw_only=True):
    """`rating` is the one after the race. It and `change` are null unless the race was rated."""

    bot: bool
    rating: int | None
    change: int | None


class FeedSeries(Struct):
    """`number` is the race's in the series, from 1."""

    id: str
    url: str
    number: int


class FeedTournament(Struct):
    id: str
    url: str
    name: str


class FeedResult(Struct, kw_only=True):
    """A race that ended `at`. Send `cursor` as `after` for the races that follow it.

    `title` says what kind of race it was, in words. The standings are in the order of their places.
    """

    cursor: str
    race: str
    url: str
    game: str
    title: str
    at: int
    listed: bool
    rated: bool
    known_deal: bool
    standings: list[FeedStanding]
    series: FeedSeries | None
    tournament: FeedTournament | None


class Feed(Struct):
    """Oldest first. Send `next` as `after`. Until `more` is false, more races may be waiting."""

    results: list[FeedResult]
    next: str
    more: bool
