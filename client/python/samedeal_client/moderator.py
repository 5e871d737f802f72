"""What a race's host and a tournament's organiser may both do: moderate the chat."""

from urllib.parse import quote

from samedeal_client.http import Request


class Moderator:
    def __init__(self, request: Request, path: str) -> None:
        self._request = request
        self._path = path

    async def delete_line(self, line: str) -> None:
        """`line` is the `id` of a line of the chat."""
        await self._request("DELETE", self._item("chat", line))

    async def silence(self, player: str, silenced: bool = True) -> None:
        await self._request("PUT" if silenced else "DELETE", self._item("silenced", player))

    async def set_chat(self, on: bool) -> None:
        await self._request("PATCH", f"{self._path}/chat", {"on": on})

    def _item(self, collection: str, item: str) -> str:
        return f"{self._path}/{collection}/{quote(item, safe='')}"
