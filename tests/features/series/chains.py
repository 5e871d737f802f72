"""Series that are stored without being played."""

from samedeal.infra.keys import RaceKeys
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop
from samedeal.race.events import Series
from samedeal.race.series import next_series, next_tally
from tests.records.logs import Log
from tests.support.seasons import put


def won_by(winner, players, **plan):
    """On the seed `example`, the winner's one move scores."""
    log = Log(Settings("munger", len(players)), creator=players[0], **plan)
    log.start(*players)
    log.play(winner, "t1-t3")
    for player in players:
        log.play(player, Stop)
    return log


async def store_chain(store, players, winners, first_to=None, unnamed=0):
    """The races' ids. The first `unnamed` do not name their series, as in older logs."""
    ids, plan = [], {"series": Series(first_to=first_to)} if first_to else {}
    for winner in winners:
        log = won_by(winner, players, **plan)
        ids.append(await put(store, log))
        if ids[1:]:
            await store.logs.link_rematch(RaceKeys(ids[-2]), ids[-1])
        if len(ids) < unnamed:
            plan = {"tally": next_tally(log.race)}
        else:
            plan = dict(zip(("series", "tally"), next_series(ids[-1], log.race), strict=True))
    return ids
