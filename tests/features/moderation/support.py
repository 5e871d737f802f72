"""A moderator who uses the API, and the operator."""

from dataclasses import dataclass

from samedeal.features.moderation.actions import Actor
from samedeal.features.moderation.players import PlayerActions


async def as_operator(store, action, player, *arguments):
    actions = PlayerActions(store)
    return await getattr(actions, action)(Actor(None), await actions.find(player["id"]), *arguments)


@dataclass
class Moderator:
    api: object
    player: dict

    @classmethod
    async def appointed(cls, api, store, name):
        player = await api.player(name)
        await as_operator(store, "appoint", player)
        return cls(api, player)

    async def get(self, path, **query):
        answer = await self.api.get(f"/moderation/{path}", self.player, params=query)
        return answer.raise_for_status().json()

    async def ask(self, path, **body):
        return await self.api.post(f"/moderation/{path}", self.player, json=body)

    async def do(self, path, **body):
        answer = await self.ask(path, **body)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    async def reports(self):
        return (await self.get("reports"))["reports"]

    async def actions(self):
        """This moderator's own, the oldest first."""
        actions = (await self.get("actions"))["actions"]
        return [a for a in actions[::-1] if a["by"] and a["by"]["player"] == self.player["id"]]
