"""Finds the players on a page whose names look alike."""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol

from samedeal.protocol.names import plain_name


class Named(Protocol):
    id: str
    name: str


def namesakes(*lists: Iterable[Named]) -> set[str]:
    """The ids of those who could be taken for another player on the same page."""
    looks = {row.id: plain_name(row.name) for rows in lists for row in rows}
    counts = Counter(looks.values())
    return {player for player, look in looks.items() if counts[look] > 1}
