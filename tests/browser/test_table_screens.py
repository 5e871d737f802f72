"""Every game fits every screen, at the deal and with the tallest piles that it can have."""

from samedeal.rules import GAMES
from samedeal.rules.cards import PACK, card_text
from tests.browser.support import PHONE
from tests.browser.tables import MINE, Racer, Wire

SCREENS = [(360, 640), (640, 360), (768, 1024), (1280, 800)]
# Nine piles in a row leave no more.
NARROWER = {("double-minerva", 360): 37}

LIKE_MARTHA = ("martha-classic", "stewart")

# What is wrong with the table as it is drawn, once a resize has taken effect.
FAULTS = f"""async ([narrowest, inThrees]) => {{
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  const root = document.documentElement;
  const faults = root.scrollWidth > innerWidth || root.scrollHeight > innerHeight ? ["scroll"] : [];
  const table = document.querySelector("{MINE}").getBoundingClientRect();
  if (table.right > innerWidth || table.bottom > innerHeight) faults.push("the table overflows");
  for (const card of document.querySelectorAll("{MINE} [data-card]")) {{
    const {{ left, top, right, bottom, width }} = card.getBoundingClientRect();
    const name = `${{card.dataset.card}} on ${{card.parentNode.dataset.pile}}`;
    if (width < narrowest) faults.push(`${{name}} is ${{width}} px wide`);
    if (left < table.left || top < table.top || right > table.right || bottom > table.bottom) {{
      faults.push(`${{name}} is off the table`);
    }}
    const fan = card.matches("[data-role=waste] > :nth-last-child(-n + 3)") && inThrees;
    if (!fan && !"tr".includes(card.parentNode.dataset.pile[0])) continue;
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
    """A run from King to Ace on the deepest deal, and another in the pile below it on a phone.

    A pile that wraps has no such limit, so it gets twenty cards.
    """
    pack = [card_text(card) for card in PACK]
    deepest = max(reversed(game.tableau), key=lambda name: len(game.pile[name].faces))
    below = {12: ["t6", "t12"], 13: ["t6"]}.get(len(game.tableau), [deepest])
    run = "KQJT98765432A" + "KQJT987" * game.tableau_spec.wraps
    piles = {name: [] for name in board}
    for name, suits in zip(below, ("SH", "CD"), strict=False):
        piles[name] = [rank + suits[i % 2] for i, rank in enumerate(run)]
    spare = [card for card in pack if not any(card in pile for pile in piles.values())]

    def dealt(faces):
        return [spare.pop() if face == "u" else "##" for face in faces]

    for name in below:
        piles[name][:0] = dealt(game.pile[deepest].faces[:-1])
    if len(game.tableau) == 13:
        piles["t13"] = dealt("u" * 7)
    piles |= {name: dealt(game.pile[name].faces) for name in game.reserves}
    return piles | ({"w": dealt("uuuu")} if game.has_stock else {})


async def test_the_whole_table_can_be_read_without_scrolling(visit, api):
    players = [await api.player("Ann"), await api.player("Bob")]
    page = await visit(token=players[0]["token"], **PHONE)
    racer = Racer(page, wire=await Wire().attach(page))
    for game in (game for game in GAMES.values() if game.id not in LIKE_MARTHA):
        created = await api.create(players[0], game=game.id)
        race = await api.start(created["id"], players)
        await page.goto(created["url"])
        await racer.dealt()
        await page.locator(".play-overlay").evaluate("(offers) => offers.remove()")
        snapshot = await race.sockets[0].sync()
        dealt = snapshot["race"]["seats"][0]["board"]
        for width, height in SCREENS:
            await page.set_viewport_size({"width": width, "height": height})
            narrowest = NARROWER.get((game.id, width), 40)
            for board in (dealt, tallest(game, dealt)):
                await racer.show(snapshot, board)
                faults = await page.evaluate(FAULTS, [narrowest, game.draws == 3])
                assert faults == [], (game.id, width, height)
