"""What the organiser of a tournament may do."""

from samedeal.protocol.bots import LevelName
from samedeal_client.moderator import Moderator


class Organiser(Moderator):
    """The controls of one tournament. Each raises `Refused` unless the client's player made it.

    Rounds are numbered from 1, and a `player` is a player's id.
    """

    async def start_round(self, number: int) -> None:
        """Returns once its races are open. Asking again changes nothing."""
        await self._request("POST", f"{self._path}/rounds", {"round": number})

    async def plan_round(self, number: int, game: str, **settings: object) -> None:
        """Change a round that has not begun, or add one after the last."""
        await self._request("PUT", f"{self._path}/rounds/{number}", {"game": game, **settings})

    async def void_round(self, number: int) -> None:
        """Strike out the latest round, which is then played again."""
        # Not repeated, since the round may have begun again by then.
        await self._request("POST", f"{self._path}/void", {"round": number}, once=True)

    async def pause(self, paused: bool = True) -> None:
        await self._request("PATCH", self._path, {"paused": paused})

    async def add_bots(self, level: LevelName = "casual", count: int = 1) -> None:
        await self._request(
            "POST", f"{self._path}/bots", {"level": level, "count": count}, once=True
        )

    async def remove(self, player: str) -> None:
        """For good, and also from the race that they are in."""
        await self._request("DELETE", self._item("entrants", player))

    async def end(self) -> None:
        """End it as it stands. A round that is running is void."""
        await self._request("POST", f"{self._path}/end")
