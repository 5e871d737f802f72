"""Finds, makes and replaces a finished race's rematch."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from samedeal.features.deals.dealer import Dealer
from samedeal.features.series import planning
from samedeal.features.series.planning import Draft
from samedeal.infra.keys import RaceKeys, derived_id, new_id
from samedeal.infra.semaphores import Semaphores
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.live.rematches import linked_rematch
from samedeal.live.unlisted import unlisted_among
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import NextRace
from samedeal.race.commands import Cancel
from samedeal.race.lobby import require_open
from samedeal.race.state import Race
from samedeal.web.offer import Offer


class Rematches:
    """A rematch is an open race on a new deal. All who ask get the same one."""

    def __init__(self, hub: Hub, dealer: Dealer, offer: Offer) -> None:
        self._hub = hub
        self._logs = hub.store.logs
        self._dealer = dealer
        self._offer = offer
        self._creating = Semaphores(1)

    async def find_or_create(
        self,
        race_id: str,
        player: str,
        wanted: NextRace,
        address: str,
        charge: Callable[[Draft], object],
    ) -> str:
        """Only a request that creates a race calls `charge`, which may refuse."""
        race = await self._hub.race(race_id)
        if race.status != "finished":
            raise Refusal.of("rematch_too_early")

        async def deal(draft: Draft) -> tuple[Draft, str]:
            draft = planning.fitted(draft)
            charge(draft)
            return draft, await self._dealer.seed(draft.settings.game, draft.settings.deal, address)

        async with self._creating[race_id]:
            # Another node may act between any two steps, so each is followed by a new look.
            while True:
                linked, rematch = await linked_rematch(self._hub, race_id)
                _require_may_ask(player, race, rematch)
                if rematch is None or rematch.status == "cancelled":
                    draft = await self._draft(race_id, race, player, rematch)
                    # Its id is derived, so that two nodes that are asked at once create one race.
                    rematch_id = derived_id(f"rematch:{race_id}:{linked or race_id}")
                    await self._create(rematch_id, *await deal(_as_wanted(draft, wanted, player)))
                    await self._logs.link_rematch(RaceKeys(race_id), rematch_id, linked)
                    continue
                standing = planning.copy_of(rematch)
                draft = _as_wanted(standing, wanted, player)
                if draft == standing:
                    return linked
                require_open(rematch)
                # A host who hangs up half-way must not leave two lobbies behind.
                if await asyncio.shield(self._replace(linked, player, *await deal(draft))):
                    return (await linked_rematch(self._hub, race_id))[0]

    async def _draft(self, race_id: str, race: Race, asker: str, cancelled: Race | None) -> Draft:
        barred = await self._hub.store.players.barred(race.seat_of)
        draft = planning.rematch_of(race_id, race, asker, barred)
        if await unlisted_among(self._hub.store.database, [race_id]):
            draft = replace(draft, settings=replace(draft.settings, listed=False))
        # A rematch that an older release made knows nothing of its series.
        if cancelled and cancelled.created.series:
            draft = planning.as_host_left_it(draft, cancelled)
        # The site may have opened to all since.
        return replace(draft, rated=draft.rated and self._offer.rated_races)

    async def _create(self, rematch_id: str, draft: Draft, seed: str) -> None:
        plan = draft.plan(seed, self._hub.store.clock.now())
        await self._hub.create(plan, draft.first_commands(), rematch_id)

    async def _replace(self, old: str, host: str, draft: Draft, seed: str) -> bool:
        """The old lobby's log settles whether its countdown or the host's choice came first."""
        new = new_id()
        await self._create(new, draft, seed)
        try:
            await self._hub.command(old, host, Cancel(replaced_by=new))
        except Refusal as refusal:
            # After an outage the old lobby may point to the new one all the same.
            if refusal.code == "unavailable":
                raise
            with suppress(NoSuchRace):
                await self._hub.command(new, host, Cancel())
            if refusal.reason != "race_cancelled":
                raise
            return False
        return True


def _require_may_ask(player: str, race: Race, rematch: Race | None) -> None:
    if not (
        player in race.seat_of
        or player in race.lobby.left_out
        or race.is_regular(player)
        or (rematch and player in rematch.participants)
    ):
        raise Refusal.of("rematch_for_racers")


def _as_wanted(draft: Draft, wanted: NextRace, player: str) -> Draft:
    changed = planning.changed(draft, wanted)
    if changed != draft and not draft.is_host(player):
        raise Refusal.of("settings_for_host")
    return changed
