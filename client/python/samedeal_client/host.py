"""What the host of a race may do."""

from urllib.parse import quote

from samedeal_client.moderator import Moderator


class Host(Moderator):
    """The controls of one race. Each raises `Refused` unless the client's player is its host.

    A `player` is a player's id.
    """

    async def remove(self, seat: int, player: str | None = None) -> None:
        """In a lobby, free a seat or open a reserved one. In a race, warn and end an idle run.

        Name the `player`, and somebody else who has taken the seat meanwhile is spared.
        """
        query = f"?occupant={quote(player, safe='')}" if player else ""
        await self._request("DELETE", f"{self._path}/seats/{seat}{query}", once=not player)

    async def readmit(self, player: str) -> None:
        """Let somebody who was removed join again."""
        await self._request("DELETE", self._item("removed", player))

    async def lock(self, locked: bool = True) -> None:
        await self._request("PATCH", self._path, {"locked": locked})

    async def set_seats(self, seats: int) -> None:
        """Seats can only be added."""
        await self._request("PATCH", self._path, {"seats": seats})

    async def hand_on(self, player: str) -> None:
        await self._request("PATCH", self._path, {"host": player}, once=True)

    async def cancel(self) -> None:
        await self._request("POST", f"{self._path}/cancel")
