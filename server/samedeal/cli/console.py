"""What the commands share: options, output and exit statuses."""

import sys
import unicodedata
from collections.abc import Iterable
from typing import Annotated, NoReturn, TypeAlias

import typer
from msgspec import json

from samedeal.rules.errors import NotationError
from samedeal.rules.games import GAMES, Game, find_game
from samedeal.rules.given import deal_given
from samedeal.rules.table import Table

NO, COULD_NOT_RUN = 1, 2

GameOption: TypeAlias = Annotated[str, typer.Option("--game", help=f"One of {', '.join(GAMES)}.")]
SeedOption: TypeAlias = Annotated[str | None, typer.Option("--seed", help="The deal's seed.")]
DeckOption: TypeAlias = Annotated[
    str | None, typer.Option("--deck", help="All the cards, in place of a seed.")
]
NumberOption: TypeAlias = Annotated[
    int | None, typer.Option("--number", help="A FreeCell deal's number, in place of a seed.")
]
JsonOption: TypeAlias = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]


def say(message: str) -> None:
    """A line for the person at the terminal, kept apart from a command's output."""
    print(printable(message), file=sys.stderr, flush=True)


def fail(message: str) -> NoReturn:
    say(f"samedeal: {message}")
    raise typer.Exit(COULD_NOT_RUN)


def print_json(value: object) -> None:
    sys.stdout.buffer.write(json.encode(value) + b"\n")


def show(lines: Iterable[str]) -> None:
    """Print safely: a name may hold any character, and a terminal may know only ASCII."""
    encoding = sys.stdout.encoding
    for line in lines:
        print(printable(line).rstrip().encode(encoding, "backslashreplace").decode(encoding))
    sys.stdout.flush()


def output(as_json: bool, value: object, lines: Iterable[str]) -> None:
    """A command's answer: the value for a program, or the lines for a person."""
    if as_json:
        print_json(value)
    else:
        show(lines)


def printable(text: str) -> str:
    """A user's text with control characters spelled out, so that it cannot steer a terminal."""
    return "".join(ascii(each)[1:-1] if _steers(each) else each for each in text)


def chosen_game(game_id: str) -> Game:
    try:
        return find_game(game_id)
    except NotationError as error:
        fail(str(error))


def chosen_deal(game: Game, seed: str | None, deck: str | None, number: int | None) -> Table:
    try:
        if table := deal_given(game, seed, deck, number):
            return table
    except NotationError as error:
        fail(str(error))
    fail("Give one of --seed, --deck and --number.")


def _steers(character: str) -> bool:
    overrides = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
    return (
        unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(character) in overrides
    )
