"""A player who is erased before their quick match starts does not keep their rival waiting."""

import pytest

from samedeal.features.matchmaking.matchmaker import READY_WITHIN_MS
from samedeal.features.matchmaking.queue import Queue
from samedeal.infra.keys import new_id
from tests.support.clients import eventually


@pytest.mark.parametrize("race_exists", [True, False])
async def test_the_match_is_cancelled_and_the_rival_is_free(api, backstage, race_exists):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    queue = Queue(backstage.store.database, backstage.store.clock)
    for player in (ann, bob):
        await queue.enter("athena", player["id"], 9000)
        match = await queue.pair("athena", player["id"], new_id(), "seed")

    async def match_of_rival():
        return (await api.get("/queue", bob)).json()["race"]

    async def rival_is_free():
        return await match_of_rival() is None

    if race_exists:
        assert await match_of_rival() == match.race
    assert (await api.request("DELETE", "/me", ann)).status_code == 204
    await eventually(rival_is_free)

    race = await backstage.hub.race(match.race)
    assert race.status == "cancelled"
    assert race.at < match.at + READY_WITHIN_MS, "The lobby timed out."
