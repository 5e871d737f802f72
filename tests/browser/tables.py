"""Sits a browser at a table, and plays it as a person would: by mouse, finger and key."""

import asyncio
import json
from contextlib import asynccontextmanager

from playwright.async_api import expect

from samedeal.rules import GAMES, deal, parse_deck, play
from samedeal.rules.cards import PACK, card_text
from samedeal.rules.moves import parse_move
from tests.browser.profiles import RACE_SOCKETS

MINE = "[data-table=mine]"
KEYS = {f"t{number}": key for number, key in enumerate("1234567890qwe", 1)} | {"r": "r", "w": "w"}

_BOARD = f"""() => Object.fromEntries([...document.querySelectorAll("{MINE} [data-pile]")].map(
  (pile) => [pile.dataset.pile,
             [...pile.querySelectorAll("[data-card]")].map((card) => card.dataset.card)]))"""
_SHOWS = f"""(piles) => {{
  const board = ({_BOARD})();
  return Object.entries(piles).every(([name, cards]) => board[name]?.join() === cards.join());
}}"""
# A card's strip, where it will be once it has landed.
_STRIPS = f"""(places) => places.map(([pile, count]) => {{
  const place = document.querySelector(`{MINE} [data-pile=${{pile}}]`);
  const card = [...place.querySelectorAll("[data-card]")].at(-count) ?? place.firstChild;
  const {{ offsetLeft: x, offsetTop: y }} = card;
  const {{ left, top }} = place.getBoundingClientRect();
  return [left + x + card.offsetWidth * 0.35, top + y + card.offsetWidth * 0.17];
}})"""
_STOP_CLOCK = """() => {
  const now = performance.now();
  window.runningClock = performance.now;
  performance.now = () => now;
}"""


def deck_with(game_id, **piles):
    """A deck that deals these cards on top of these piles: `t1="5S 9D"`, face up or not."""
    plain = [card_text(card) for card in PACK]
    dealt = deal(GAMES[game_id], parse_deck(plain)).open_board()
    placed = {}
    for name, text in piles.items():
        cards = text.split()
        placed |= dict(zip(dealt[name][-len(cards) :], cards, strict=True))
    aces = [card for card in plain if card[0] == "A" and GAMES[game_id].rules.aces_home]
    placed |= {ace: ace for ace in aces}
    rest = (card for card in plain if card not in placed.values())
    return [placed.get(card) or next(rest) for card in plain]


class Racer:
    """A page at its own table."""

    def __init__(self, page, race_id=None, player=None, wire=None):
        self.page, self.race_id, self.player, self.wire = page, race_id, player, wire
        self._devtools = None

    async def dealt(self):
        await expect(self.page.locator(f"{MINE} [data-card]").nth(len(PACK) - 1)).to_be_attached()
        return self

    async def board(self):
        return await self.page.evaluate(_BOARD)

    async def shows(self, board=None, **tops):
        """Wait for a board, or for piles that end in these cards."""
        if board and not await self.page.evaluate(_SHOWS, board):
            await self.page.wait_for_function(_SHOWS, arg=board, polling=10)
        for pile, card in tops.items():
            top = self.page.locator(f"{MINE} [data-pile={pile}] [data-card]").last
            await expect(top).to_have_attribute("data-card", card)

    def card(self, card):
        return self.page.locator(f'{MINE} [data-card="{card}"]')

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    async def is_told(self, text):
        await expect(self.page.locator(".play-notice")).to_contain_text(text)

    @asynccontextmanager
    async def at_once(self):
        """No time passes for the page's connection, however slow this machine is."""
        await self.page.evaluate(_STOP_CLOCK)
        yield
        await self.page.evaluate("void (performance.now = window.runningClock)")

    async def strip(self, pile, count=1):
        return (await self.page.evaluate(_STRIPS, [[pile, count]]))[0]

    async def click(self, pile, count=1):
        await self.page.mouse.click(*await self.strip(pile, count))

    async def tap(self, pile, count=1):
        await self.page.touchscreen.tap(*await self.strip(pile, count))

    async def drag(self, text):
        move = parse_move(text)
        if text == "draw":
            return await self.click("s")
        places = [[move.source, move.count or 1], [move.target, 1]]
        start, end = await self.page.evaluate(_STRIPS, places)
        await self.page.mouse.move(*start)
        await self.page.mouse.down()
        await self.page.mouse.move(*end)
        return await self.page.mouse.up()

    async def touch(self, *steps):
        """Each step is a kind of touch event, and the fingers that it is about."""
        self._devtools = self._devtools or await self.page.context.new_cdp_session(self.page)
        for kind, *fingers in steps:
            points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(fingers)]
            event = {"type": kind, "touchPoints": points}
            await self._devtools.send("Input.dispatchTouchEvent", event)

    async def swipe(self, text):
        """Drag with a finger."""
        move = parse_move(text)
        places = [[move.source, move.count or 1], [move.target, 1]]
        start, end = await self.page.evaluate(_STRIPS, places)
        await self.touch(("touchStart", start), ("touchMove", end), ("touchEnd",))

    async def show(self, snapshot, board):
        """Put a board on the table, as if the server had sent it."""
        snapshot["race"]["seats"][0]["board"] = board
        self.wire.inject(snapshot)
        await self.shows(board)

    async def type(self, text):
        move = parse_move(text)
        if text == "draw":
            keys = ["d"]
        elif move.source in KEYS:
            keys = [f"Shift+{KEYS[move.source]}", KEYS.get(move.target, "f")]
        else:
            await self.page.locator(f"{MINE} [data-pile={move.source}]").focus()
            keys = ["Space", KEYS[move.target]]
        for key in keys:
            await self.page.keyboard.press(key)

    async def play(self, table, moves, by):
        """Play on from `table`, and wait only for the cards that are turned up."""
        for move in moves:
            before, table = table, play(table, move)
            await by(move)
            if str(before.board()).count("##") != str(table.board()).count("##"):
                await self.shows(table.board())
        return table


class Wire:
    """Stands between a page and the real server, to hold back, lose or change what passes."""

    def __init__(self):
        self.sent = []
        self.sockets = 0
        self.answer = lambda message: None
        self._page = None
        self._browser = None
        self._held = None
        self._dead = 0

    async def attach(self, page):
        self._page = page
        await page.route_web_socket(RACE_SOCKETS, self._connect)
        return self

    async def drop(self):
        """The present socket closes."""
        await self._browser.close()

    async def cut(self):
        """The page loses its socket, and cannot reach the API until the line is mended."""
        await self._page.route("**/api/**", lambda route: route.abort())
        await self.drop()

    async def mend(self):
        await self._page.unroute("**/api/**")

    def hold(self):
        """The server's messages wait, as under any amount of lag. Pongs keep the socket alive."""
        self._held = []

    def release(self):
        held, self._held = self._held, None
        for deliver in held:
            deliver()

    def inject(self, message):
        self._browser.send(json.dumps(message))

    def go_silent(self):
        """The present socket passes nothing more, and does not close."""
        self._dead = self.sockets

    async def has_sent(self, count, *kinds):
        async with asyncio.timeout(30):
            while sum(message["type"] in kinds for message in self.sent) < count:  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    def _connect(self, browser):
        self._browser = browser
        server = browser.connect_to_server()
        self.sockets = number = self.sockets + 1

        def up(text):
            self.sent.append(message := json.loads(text))
            if answer := self.answer(message):
                self.inject(answer)
            elif number > self._dead:
                server.send(text)

        def down(text):
            if self._held is not None and json.loads(text)["type"] != "pong":
                self._held.append(lambda: down(text))
            elif number > self._dead:
                browser.send(text)

        browser.on_message(up)
        server.on_message(down)


async def sit(visit, race, seat=0, *, wire=None, options=(), script=None, clock=False, **device):
    """Open a running race as one of its players. `options` are the table's own."""
    page = await visit(token=race.players[seat]["token"], wired=bool(wire), **device)
    if options:
        stored = json.dumps(json.dumps(dict(options)))
        await page.add_init_script(f"localStorage.setItem('samedeal:table', {stored})")
    if script:
        await page.add_init_script(script)
    if clock:
        await page.clock.install()
    if wire:
        await wire.attach(page)
    await page.goto(f"/r/{race.id}")
    return await Racer(page, race.id, race.players[seat], wire).dealt()
