"""Hints for solo practice."""

from hashlib import blake2b

from samedeal.features.bots.planning import as_known, plan
from samedeal.features.bots.storage import HintPlans
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.live.hub import Hub
from samedeal.race.commands import Hint
from samedeal.rules.playing import apply
from samedeal.rules.table import Table


async def hint(hub: Hub, jobs: JobQueue, race_id: str, player: str) -> str | None:
    """The next move of a plan, which is kept for as long as the racer follows it.

    A new plan at each step could reverse the step before, and so loop for ever.
    """
    race = await hub.command(race_id, player, Hint())
    known = as_known(race.seats[race.seat_of[player]].table)
    plans, here = HintPlans(hub.store.database), fingerprint(known)
    advice = await plans.read(race_id)
    if here not in advice:
        advice = await jobs.run(advise, known, priority=Priority.HIGH, asker=player)
        await plans.write(race_id, advice)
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
