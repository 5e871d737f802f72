"""Starts a solo practice again, on the same deal and from the same position."""

from msgspec.structs import replace

from samedeal.infra.keys import derived_id, new_id
from samedeal.live.hub import Hub
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Ready
from samedeal.race.commands import Evict, Join
from samedeal.race.creation import Plan, deal_of
from samedeal.race.policies import is_practice
from samedeal.race.state import Race

# Each restart of one and the same race looks at the earlier ones, so their number is bounded.
_REMEMBERED_RESTARTS = 20


async def restart(hub: Hub, race_id: str, player: Player) -> str:
    """Until a move is made in it, a second press or a second tab leads to the same table."""
    race = await hub.race(race_id)
    plan = _plan(race, player.id)
    known = [derived_id(f"restart:{race_id}:{each}") for each in range(_REMEMBERED_RESTARTS)]
    for practice in (*known, new_id()):
        await hub.create(plan, [(player.id, Join(player.bot)), (player.id, Ready())], practice)
        if _is_untouched(await hub.race(practice)):
            break
    if not race.over:
        # Unlike a stop it needs no number, so a move that is on its way cannot get it refused.
        await hub.command(race_id, player.id, Evict())
    return practice


def _plan(race: Race, player: str) -> Plan:
    if player not in race.seat_of or not is_practice(race.policy, race.settings.seats):
        raise Refusal.of("restart_not_allowed")
    if race.status == "cancelled":
        raise Refusal.of("race_cancelled")
    if not race.dealt_out:
        raise Refusal.of("race_not_started")
    dealt = race.dealt
    return Plan(
        settings=replace(race.settings, countdown_s=0),
        deal=deal_of(race.opening.game, dealt),
        policy=race.policy,
        creator=player,
        known_deal=True,
        opening=dealt.opening,
        source=race.created.source,
    )


def _is_untouched(race: Race) -> bool:
    return not (race.over or any(seat.commands for seat in race.seats.values()))
