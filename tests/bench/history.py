"""Years of finished races of two, made at little cost and stored as a server stores them.

Each race is played by the real rules, and then copied for other pairs of players. Its log verifies.
"""

import asyncio
import pickle
from random import Random

from samedeal.features.results.verifier import result_of
from samedeal.infra.clock import DAY_MS
from samedeal.infra.event_log import Head
from samedeal.infra.keys import ID_LENGTH, RaceKeys, new_id
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop
from samedeal.race.policies import MATCH
from tests.records.logs import Log
from tests.support.deals import winnable

COPIES = 25
# Each player's id takes the place of one of these in a pickle, so the lengths must be the same.
WINNER, LOSER = "W" * ID_LENGTH, "L" * ID_LENGTH


def duel(at, random):
    """A quick match, or a friendly race that is listed or not. The loser gets some of the way."""
    seed, line = winnable("munger")
    rated = random.random() < 0.5
    settings = Settings("munger", 2, listed=rated or random.random() < 0.5)
    log = Log(settings, seed, at, **({"policy": MATCH} if rated else {"creator": WINNER}))
    log.start(*random.sample([WINNER, LOSER], 2))
    stops_after = random.randrange(len(line))
    for number, move in enumerate(line):
        if number <= stops_after:
            log.play(LOSER, move if number < stops_after else Stop, pause=random.randrange(1500))
        log.play(WINNER, move, pause=random.randrange(1500))
    return log


async def add_history(node, races, players, days=365, until_days_ago=8):
    """Stores and counts that many races among the players' ids. Returns the races' ids.

    They are spread evenly over `days`. `node` is from `tests.support.seasons.open_node`.
    """
    random, race_ids = Random(1), []
    began = node.store.clock.now() - (days + until_days_ago) * DAY_MS
    for done in range(0, races, COPIES):
        log = duel(began + days * DAY_MS * done // races, random)
        pickled = pickle.dumps((log.events, log.race))
        pairs = [random.sample(players, 2) for _ in range(min(COPIES, races - done))]
        results = await asyncio.gather(*(_store_copy(node, pickled, *pair) for pair in pairs))
        await node.results.append(results)
        await asyncio.gather(*(node.results.remove_from_outbox(each.race) for each in results))
        race_ids += (each.race for each in results)
    await node.counter.catch_up(node.derived)
    return race_ids


async def add_players(node, count):
    added = await asyncio.gather(*(node.store.players.add(f"Player {n}") for n in range(count)))
    return [each.id for each in added]


async def _store_copy(node, pickled, winner, loser):
    renamed = pickled.replace(WINNER.encode(), winner.encode())
    events, race = pickle.loads(renamed.replace(LOSER.encode(), loser.encode()))
    keys = RaceKeys(new_id())
    await node.store.logs.append(keys, Head(), events, None, race)
    return result_of(keys.id, race)
