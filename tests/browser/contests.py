"""Lifelike races to watch and replay, and the parts of the screens that show them."""

from random import Random

from samedeal.players.players import make_player
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Finish, Stop, Undo
from samedeal.rules import can_finish
from tests.records.logs import Log
from tests.support.deals import winnable

# On the seed `example` this turns up a card, for 5 points.
LEADS = "t1-t3"

_SHOWS = """([seat, board]) => Object.entries(board).every(([pile, cards]) => {
  const shown = document.querySelector(`.tile[data-seat="${seat}"] [data-pile=${pile}]`);
  const texts = shown && [...shown.querySelectorAll("[data-card]")].map((e) => e.dataset.card);
  return texts?.join() === cards.join();
})"""


def tile(page, seat):
    return page.locator(f'.tile[data-seat="{seat}"]')


def racer_rows(page):
    return page.get_by_role("list", name="Standings").get_by_role("listitem")


async def shows(page, seat, board):
    """Wait until a seat's tile has this board."""
    await page.wait_for_function(_SHOWS, arg=[seat, board])


def contest(game, players, until_ms=None, **settings):
    """Each player has its own pace and slips. The first follows a line that wins."""
    seed, line = winnable(game)
    settings = {"undo": "free", "time_limit_s": 600, "after_win_s": 60} | settings
    log = Log(Settings(game, seats=len(players), **settings), seed, creator=players[0])
    log.start(*players)
    random = Random(1)
    runs = {player: _run(log, player, Random(seat)) for seat, player in enumerate(players)}
    runs[players[0]] = _winning_run(log, players[0], line)
    pace = {player: random.uniform(900, 2200) for player in players} | {players[0]: 1300}
    due = {player: log.now + random.randrange(1500, 4000) for player in players}
    while log.race.status == "racing":
        player = min(due, key=due.get)
        if until_ms is not None and due[player] > log.race.starts_at + until_ms:
            break
        log.wait(due[player] - log.now)
        if log.race.status == "racing":
            log.play(player, next(runs[player]), pause=0)
        due[player] += round(random.expovariate(1 / pace[player]))
        if log.seat(player).status != "racing":
            del due[player]
    return log


def _winning_run(log, player, line):
    for move in line:
        yield Finish if can_finish(log.seat(player).table) else move


def _run(log, player, random):
    chooser = make_player("beginner", random)
    while move := chooser.choose(log.seat(player).table.visible()):
        yield move
        if log.seat(player).undoable and random.random() < 0.03:
            yield from (Undo, move)
    yield Stop
