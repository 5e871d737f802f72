from samedeal.infra.event_log import EventLog
from samedeal.infra.keys import RaceKeys
from samedeal.protocol import to_client
from samedeal.protocol.names import ERASED_NAME
from samedeal.protocol.to_server import Stop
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
