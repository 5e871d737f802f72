"""Every game fits every screen, at the deal and with the tallest piles that it can have."""

from samedeal.rules import GAMES
from samedeal.rules.cards import PACK, card_text
from tests.browser.support import PHONE
from tests.browser.tables import MINE, Racer, Wire

SCREENS = [(360, 640), (640, 360), (768, 1024), (1280, 800)]

# What is wrong with the table as it is drawn, once a resize has taken effect.
FAULTS = f"""async () => {{
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  const root = document.documentElement;
  const faults = root.scrollWidth > innerWidth || root.scrollHeight > innerHeight ? ["scroll"] : [];
  const table = document.querySelector("{MINE}").getBoundingClientRect();
  if (table.right > innerWidth || table.bottom > innerHeight) faults.push("the table overflows");
  for (const card of document.querySelectorAll("{MINE} [data-card]")) {{
    const {{ left, top, right, bottom, width }} = card.getBoundingClientRect();
    const name = `${{card.dataset.card}} on ${{card.parentNode.dataset.pile}}`;
    if (width < 40) faults.push(`${{name}} is ${{width}} px wide`);
    if (left < table.left || top < table.top || right > table.right || bottom > table.bottom) {{
      faults.push(`${{name}} is off the table`);
    }}
    if (!"tr".includes(card.parentNode.dataset.pile[0])) continue;
    for (const sign of card.querySelectorAll("svg > path")) {{
      const box = sign.getBoundingClientRect();
      const corners = [[box.left, box.top], [box.right, box.bottom - 1]];
      if (corners.some((at) => document.elementFromPoint(...at) !== card)) {{
        faults.push(`${{name}} cannot be read`);
      }}
    }}
  }}
  return faults;
}}"""


def tallest(game, board):
    """A run from King to Ace on the deepest deal, and another in the pile below it on a phone."""
    pack = [card_text(card) for card in PACK]
    faces = game.rules.tableau[-1][:-1]
    below = {12: ["t6", "t12"], 13: ["t6"]}.get(len(game.tableau), [game.tableau[-1]])
    piles = {name: [] for name in board}
    for name, suits in zip(below, ("SH", "CD"), strict=False):
        piles[name] = [rank + suits[i % 2] for i, rank in enumerate("KQJT98765432A")]
    spare = [card for card in pack if not any(card in pile for pile in piles.values())]
    for name in below:
        piles[name][:0] = [spare.pop() if face == "u" else "##" for face in faces]
    if len(game.tableau) == 13:
        piles["t13"] = [spare.pop() for _ in range(7)]
    if game.rules.reserve:
        piles["r"] = [spare.pop() if face == "u" else "##" for face in game.rules.reserve]
    return piles


async def test_the_whole_table_can_be_read_without_scrolling(visit, api):
    players = [await api.player("Ann"), await api.player("Bob")]
    page = await visit(token=players[0]["token"], **PHONE)
    racer = Racer(page, wire=await Wire().attach(page))
    for game in GAMES.values():
        created = await api.create(players[0], game=game.id)
        race = await api.start(created["id"], players)
        await page.goto(created["url"])
        await racer.dealt()
        await page.locator(".play-overlay").evaluate("(offers) => offers.remove()")
        snapshot = await race.sockets[0].sync()
        seat = snapshot["race"]["seats"][0]
        boards = [seat["board"], tallest(game, seat["board"])]
        for width, height in SCREENS:
            await page.set_viewport_size({"width": width, "height": height})
            for board in boards:
                seat["board"] = board
                racer.wire.inject(snapshot)
                await racer.shows(board)
                assert await page.evaluate(FAULTS) == [], (game.id, width, height)
