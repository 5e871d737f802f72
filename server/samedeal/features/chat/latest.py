"""Finds the latest of the races that share a chat. No earlier one can be running."""

from samedeal.features.chat.lines import Guard
from samedeal.infra.keys import RaceKeys
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.race.series import origin_id
from samedeal.race.state import Race


async def latest_guard(hub: Hub, race_id: str, race: Race) -> Guard:
    """For the latest race as it is stored now, from any race of the chat in any state."""
    # A rematch may have been cancelled and made anew, so the search starts at the race before it.
    start = (race.series.origin and race.series.previous) or race_id
    latest_id, latest = await _last_rematch(hub, start)
    if origin_id(latest_id, latest) != origin_id(race_id, race):
        # The rematch of a daily deal, or one from before there was chat, has a chat of its own.
        return Guard(race_id, await hub.recent(race_id))
    return Guard(latest_id, latest)


async def _last_rematch(hub: Hub, race_id: str) -> tuple[str, Race]:
    """It follows the links alone, so that it folds no race but the last."""
    finished = race_id
    while True:
        while linked := await hub.store.logs.rematch_of(RaceKeys(race_id)):
            finished, race_id = race_id, linked
        try:
            race = await hub.recent(race_id)
        except NoSuchRace:
            # A cancelled rematch expires.
            return finished, await hub.race(finished)
        if not (race.cancelled and race.cancelled.replaced_by):
            return race_id, race
        race_id = race.cancelled.replaced_by
