"""The JavaScript in docs/protocol.md keeps the server's boards, in every game."""

from samedeal.features.games.views import game_view
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop, Undo
from samedeal.race.transitions import fold
from samedeal.rules import GAMES
from tests.client.messages import changes, plain, seen_by, told
from tests.client.node import call_each
from tests.client.walks import walk
from tests.records.logs import Log, eventful
from tests.support.deals import winnable
from tests.support.manual import example

FOLLOW = """(spec, steps) => {
  const boards = new Map();
  return steps.map((messages) => {
    for (const message of messages) client.applyMessage(boards, message, spec);
    return Object.fromEntries(boards);
  });
}"""


def played(game, seed, commands):
    log = Log(Settings(game, seats=1, undo="free"), seed)
    log.start("ann")
    log.play("ann", *commands)
    return log


def wandering(game):
    *moves, last = (move for _, move in walk(game, "a", 80))
    return played(game, "a", [*moves, last, Undo, last, Stop])


def boards_of(race):
    return {
        str(number): seat.table.board() if race.status in ("racing", "finished") else None
        for number, seat in race.seats.items()
    }


def test_every_board_is_right_after_every_event(tmp_path):
    module = tmp_path / "client.mjs"
    module.write_text(example("protocol.md", "js"))
    # A win at Canfield uses up the reserve, after which a space stays empty.
    logs = [*map(wandering, GAMES), played("canfield", *winnable("canfield")), eventful()]
    cases = [
        (
            plain(game_view(GAMES[log.race.settings.game]))["spec"],
            [
                [seen_by(fold(log.events[:2]), None)],
                *(plain(told(change, sighted=True)) for change in changes(log)),
            ],
        )
        for log in logs
    ]

    followed = call_each(FOLLOW, cases, client=module)

    for log, (_, *boards) in zip(logs, followed, strict=True):
        assert boards == [boards_of(race) for _, _, race in changes(log)], log.race.settings.game
    messages = [message for _, steps in cases for step in steps for message in step]
    draws = {len(each["revealed"]) for each in messages if each.get("move") == "draw"}
    assert draws == {0, 1, 2, 3}
