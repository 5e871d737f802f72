"""An archived race leaves at most 1.2 KB in Redis."""

import pytest

from samedeal.features.archive.moves import Mover
from samedeal.features.reviews.reviewer import KEPT_MS, Reviewer
from samedeal.infra.keys import RaceKeys
from tests.bench import footprint
from tests.support.clients import eventually
from tests.support.seasons import finished, open_node

MOST_BYTES = 1200


@pytest.fixture(scope="module")
def lean_redis(tmp_path_factory):
    with footprint.open_redis(tmp_path_factory.mktemp("redis"), footprint.PRIVATE) as redis:
        yield redis


@pytest.mark.parametrize(
    ("kind", "club"),
    [(footprint.rated_rematch, 4), (footprint.listed, None), (footprint.tournament, None)],
)
async def test_a_race_of_two_leaves_little(lean_redis, kind, club):
    assert 200 < await footprint.bytes_a_race(lean_redis, kind, 100, club) <= MOST_BYTES


async def test_a_review_expires_and_goes_with_its_log(redis, tmp_path):
    async with open_node(redis.url, archive=str(tmp_path / "archive")) as node:
        [race] = await node.play(finished(*await node.players("Ann")))
        key = RaceKeys(race).own("review")

        async def is_reviewed():
            return (await node.services[Reviewer].review(race, charge=lambda: None)).complete

        await eventually(is_reviewed)
        assert 0 < redis.command("PTTL", key) <= KEPT_MS
        await Mover(node.store).move(RaceKeys(race))
        assert not redis.command("EXISTS", key)
