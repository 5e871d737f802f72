"""Each player's rating, and the sorted sets that rank players by rating and by fastest win."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import msgpack

from samedeal.features.ratings.model import rate
from samedeal.features.ratings.settling import provisional
from samedeal.features.results.derived import Command, DerivedKey, DerivedStore, rank_score
from samedeal.features.results.result import Rating, Result

# Further from zero than any rating.
_TIER = 1_000_000

_decode_rating = msgpack.Decoder(Rating).decode


def by_rating(game: str) -> DerivedKey:
    return DerivedKey(f"ratings:{game}")


def by_time(game: str) -> DerivedKey:
    return DerivedKey(f"fastest:{game}")


def board_rank(rating: Rating) -> int:
    """Lowest first: the settled ratings from the highest down, and then the provisional ones."""
    return (_TIER if provisional(rating) else -_TIER) - rating.value


async def add_ratings(derived: DerivedStore, results: Sequence[Result]) -> list[Result]:
    """The results, with each rated run's rating before and after its race."""
    players = {(each.game, run.player) for each in results if each.rated for run in each.runs}
    ratings = await read_ratings(derived, players)
    rated = []
    for result in results:
        rated.append(rate(result, ratings))
        ratings |= {(result.game, run.player): run.after for run in rated[-1].runs if run.after}
    return rated


def rank_players(serial: int, result: Result) -> Iterator[Command]:
    game = result.game
    for run in result.runs:
        if run.after:
            yield "HSET", _skills(game), run.player, msgpack.encode(run.after)
            yield "ZADD", by_rating(game), rank_score(board_rank(run.after), serial), run.player
        if result.policy.leaderboard == "times" and run.status == "won":
            yield "ZADD", by_time(game), "LT", rank_score(run.time_ms, serial), run.player


async def read_ratings(
    derived: DerivedStore, wanted: Collection[tuple[str, str]]
) -> dict[tuple[str, str], Rating]:
    """By game and player, for those who have had a rated race."""
    commands = (("HGET", _skills(game), player) for game, player in wanted)
    found = await derived.read(*commands) if wanted else []
    pairs = zip(wanted, found, strict=True)
    return {key: _decode_rating(stored) for key, stored in pairs if stored}


def _skills(game: str) -> DerivedKey:
    return DerivedKey(f"skills:{game}")
