"""A race with people who talk."""

from dataclasses import dataclass


async def say(socket, text):
    """The line as its author gets it, or the refusal."""
    await socket.send("chat", text=text)
    while True:
        answer = await socket.until("chat", "rejected")
        if answer.get("text", text) == text:
            return answer


def heard(socket):
    """The texts of the `chat` messages that the socket has read."""
    return [each["text"] for each in socket.received if each["type"] == "chat"]


async def readable(socket):
    return [line["text"] for line in (await socket.sync())["chat"]]


@dataclass
class Lobby:
    """Ann, who hosts, and Bob have seats. Cy has none."""

    api: object
    id: str
    ann: dict
    bob: dict
    cy: dict

    @classmethod
    async def opened(cls, api, **settings):
        ann, bob, cy = [await api.player(name) for name in ("Ann", "Bob", "Cy")]
        race = await api.create(ann, seats=2, **settings)
        for player in (ann, bob):
            await api.join(race["id"], player)
        return cls(api, race["id"], ann, bob, cy)

    async def sockets(self, *players):
        return [await self.api.socket(self.id, player) for player in players]

    async def start(self):
        """Ann's and Bob's sockets."""
        return (await self.api.start(self.id, [self.ann, self.bob])).sockets

    async def finish(self):
        for socket in await self.start():
            await socket.command("stop")

    async def rematch(self, **settings):
        answer = await self.api.post(f"/races/{self.id}/rematch", self.ann, json=settings)
        return Lobby(self.api, answer.json()["id"], self.ann, self.bob, self.cy)

    async def ask(self, method, path, player, **options):
        """The status of a request under the race's address."""
        answer = await self.api.request(method, f"/races/{self.id}{path}", player, **options)
        return answer.status_code
