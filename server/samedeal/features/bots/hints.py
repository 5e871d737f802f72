"""Hints for solo practice."""

from hashlib import blake2b

from msgspec import msgpack

from samedeal.features.bots.planning import plan
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.infra.keys import RaceKeys
from samedeal.live.hub import Hub
from samedeal.players.stock import as_known
from samedeal.race.commands import Hint
from samedeal.rules.playing import apply
from samedeal.rules.table import Table

_PLAN_KEPT_S = 3600


async def hint(hub: Hub, jobs: JobQueue, race_id: str, player: str) -> str | None:
    """The next move of a plan, which is kept for as long as the racer follows it.

    A new plan at each step could reverse the step before, and so loop for ever.
    """
    race = await hub.command(race_id, player, Hint())
    known = as_known(race.seats[race.seat_of[player]].table)
    database, key, here = hub.store.database, RaceKeys(race_id).own("hints"), fingerprint(known)
    stored = await database.call("GET", key)
    advice = msgpack.decode(stored, type=dict[bytes, str | None]) if stored else {}
    if here not in advice:
        advice = await jobs.run(advise, known, priority=Priority.HIGH, asker=player)
        await database.call("SET", key, msgpack.encode(advice), "EX", _PLAN_KEPT_S)
    return advice[here]


def advise(known: Table) -> dict[bytes, str | None]:
    """The move for each position of the strongest player's plan, and None where it gives up."""
    advice: dict[bytes, str | None] = {}
    for move in plan("strong", known, seed=0):
        advice[fingerprint(known)] = str(move)
        known = apply(known, move)
    # If the plan turned up a card, that card is unknown here, so no real position matches this.
    advice.setdefault(fingerprint(known), None)
    return advice


def fingerprint(table: Table) -> bytes:
    piles = b"\xff".join(table.piles.values())
    return blake2b(b"%d:%b" % (table.redeals, piles), digest_size=8).digest()
