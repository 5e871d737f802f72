"""Follows the link from a finished race to its rematch."""

from samedeal.infra.keys import RaceKeys
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.race.state import Race


async def linked_rematch(hub: Hub, race_id: str) -> tuple[str, Race | None]:
    """The rematch's id, or "" if there has been none, and the rematch unless it has expired.

    A rematch that its host has replaced leads on to its replacement, and the link is moved there.
    """
    logs, keys = hub.store.logs, RaceKeys(race_id)
    while linked := await logs.rematch_of(keys):
        try:
            rematch = await hub.race(linked)
        except NoSuchRace:
            return linked, None
        if not (rematch.cancelled and rematch.cancelled.replaced_by):
            return linked, rematch
        await logs.link_rematch(keys, rematch.cancelled.replaced_by, instead_of=linked)
    return "", None
