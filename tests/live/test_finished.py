from contextlib import aclosing

import pytest

from samedeal.infra.event_log import EventLog
from samedeal.infra.keys import RaceKeys
from samedeal.live.hub import Hub
from samedeal.protocol import to_client
from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import ERASED_NAME
from samedeal.protocol.to_server import Stop
from samedeal.race.events import Finished
from tests.live.test_hub import Inbox, node, racing
from tests.support.clients import eventually


async def test_a_socket_on_a_finished_race_hears_news_and_its_room_folds_nothing(
    redis, monkeypatch
):
    async with node(redis) as one, node(redis) as other:
        race_id, inbox = await racing(one, "a"), Inbox()
        await one.command(race_id, "a", Stop(1))
        monkeypatch.delattr(EventLog, "decoded_pages")

        await other.connect(race_id, None, inbox)
        await other.store.logs.link_rematch(RaceKeys(race_id), "the-next")

        async def has_rematch():
            return to_client.Rematch("the-next") in inbox.messages

        async def is_watched():
            return [(await hub.view(race_id, None)).watching for hub in (one, other)] == [1, 1]

        await eventually(has_rematch)
        await eventually(is_watched)
    assert inbox.messages[0].race.standings[0].name == ERASED_NAME


async def test_a_race_whose_end_is_lost_while_it_is_read_is_not_kept_as_finished(
    store, monkeypatch
):
    async def end_that_a_failover_loses(keys):
        return Finished(9, store.clock.now(), ())

    async with aclosing(Hub(store, 60_000)) as hub:
        race_id = await racing(hub, "a")
        monkeypatch.setattr(store.logs, "last_event", end_that_a_failover_loses)

        with pytest.raises(Refusal) as raised:
            await hub.finished(race_id, too_early=Refusal.of("deal_secret"))

    assert raised.value.reason == "deal_secret"
