"""The harness's checks of tournaments can fail."""

from copy import deepcopy
from dataclasses import replace

from samedeal.hosting.private_redis import private_url
from samedeal.live.store import open_store
from tests.faults.crowd import Crowd
from tests.faults.cup_checks import cup_breaches, cups_of
from tests.faults.stored import StoredLogs
from tests.support.servers import Server


async def test_a_changed_point_a_second_race_and_a_missing_one_are_caught(tmp_path):
    with Server(tmp_path) as server:
        crowd = Crowd([server.port], "checks")
        crowd.leaving = True
        await crowd.run(0, ["points"])
        async with open_store(private_url(server.data_dir)) as store:
            [cup] = crowd.cups
            logs = StoredLogs(store.database)
            stored = cups_of(await logs.read_all("tournament"), await logs.read_all("race"))[cup.id]
    assert (crowd.mishaps, cup_breaches(cup, stored)) == ([], [])

    *others, (_, last) = sorted(stored.races.items(), key=lambda each: each[1][0].at)
    for races in (stored.races | {"twin": last}, dict(others)):
        assert cup_breaches(cup, replace(stored, races=races))[0][0] == "fixtures"
    cup.views[-1] = deepcopy(cup.views[-1])
    cup.views[-1].standings[0].points += 0.5
    assert [name for name, _ in cup_breaches(cup, stored)] == ["tables"]
