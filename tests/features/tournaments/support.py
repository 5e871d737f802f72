"""A tournament through the API, with plain clients."""

from dataclasses import dataclass

from tests.support.clients import Api, eventually

ROUND = {"game": "munger", "seed": "example", "countdown_s": 0}


@dataclass
class Cup:
    api: Api
    id: str
    organiser: dict
    players: list

    async def ask(self, method, path="", player=None, **body):
        url = f"/tournaments/{self.id}{path}"
        return await self.api.request(method, url, player or self.organiser, json=body or None)

    async def view(self, player=None):
        return (await self.api.get(f"/tournaments/{self.id}", player)).json()

    async def until(self, condition):
        async def check():
            return view if condition(view := await self.view()) else None

        return await eventually(check)

    async def start(self, number):
        answer = await self.ask("POST", "/rounds", round=number)
        assert answer.status_code == 200, answer.text
        return answer.json()

    async def play(self, race, winner=None):
        """On the seed `example`. The winner scores, and the others make a move that does not."""
        players = [each for each in self.players if each["id"] in race["players"]]
        running = await self.api.start(race["id"], players)
        for player, socket in zip(players, running.sockets, strict=True):
            await socket.play(["t1-t3" if player is winner else "draw", "stop"])

    async def socket(self, player=None):
        return await self.api.socket(self.id, player, of="tournaments")


async def cup(api, names=("Ann", "Bob", "Cy"), **rules):
    organiser, players = await api.player("Olga"), [await api.player(name) for name in names]
    rules = {"name": "Cup", "format": "points", "rounds": [ROUND], **rules}
    created = await api.post("/tournaments", organiser, json=rules)
    assert created.status_code == 201, created.text
    made = Cup(api, created.json()["id"], organiser, players)
    for player in players:
        assert (await made.ask("POST", "/join", player)).status_code == 200
    return made


def open_races(view):
    return [race for race in view["races"] if race["status"] == "open"]


def table(view):
    return [(each["place"], each["name"], each["points"]) for each in view["standings"]]


def refusal(response):
    return response.status_code, response.json()["error"]["reason"]
