"""Runs the browser client's pure modules under Node."""

import json
import subprocess
from pathlib import Path

import msgspec

from samedeal.rules import GAMES, Table

WEB = Path(__file__).parents[2] / "client" / "web"

_PROGRAM = """
import {{ readFileSync }} from "node:fs";
{imports}
const answer = {function};
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map((args) => answer(...args))));
"""


def call_each(function, cases, **modules):
    """What a JavaScript function returns for each tuple of arguments, in one process.

    It may use the `modules` by their keywords: `legality="rules/legality.js"`.
    """
    imports = "".join(
        f'import * as {name} from "{(WEB / path).as_uri()}";' for name, path in modules.items()
    )
    program = _PROGRAM.format(imports=imports, function=function)
    done = subprocess.run(
        ["node", "--input-type=module", "--eval", program],
        input=json.dumps(list(cases), default=_as_the_browser_has_it),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def position(game_id, redeals=0, **piles):
    """`position("munger", t1="## 9D", w="KH")`. A foundation may be given as its height."""
    board = {
        name: [rank + "CDHS"[(int(name[1]) - 1) % 4] for rank in "A23456789TJQK"[:cards]]
        if isinstance(cards, int)
        else cards.split()
        for name, cards in piles.items()
    }
    return Table.from_board(GAMES[game_id], board, redeals)


def _as_the_browser_has_it(table):
    game = table.game
    return {
        "game": {"id": game.id, "name": game.name, "spec": msgspec.to_builtins(game.spec)},
        "piles": table.board(),
        "redeals": table.redeals,
    }
