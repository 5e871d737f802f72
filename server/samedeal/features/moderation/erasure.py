"""Keeps an erased player's name from living on in reports and in the record of actions."""

from samedeal.features.moderation.actions import ActionLog
from samedeal.features.moderation.reports import Reports
from samedeal.live.store import Store


async def forget_if_erased(store: Store, player: str) -> None:
    """Also call it after storing a player's words, since an erasure may have come in between."""
    if await store.players.find(player, even_banned=True):
        return
    reports = Reports(store)
    await reports.close(each for each in await reports.all() if each.subject.player == player)
    await ActionLog(store).forget_words_about(player)
