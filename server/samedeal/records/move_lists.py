"""The score of a bare list of moves, as an offline client or a person would write it down."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import Fault, MoveList, MovesVerdict
from samedeal.records.reading import unreadable
from samedeal.rules.dealing import deal, parse_deck, shuffle
from samedeal.rules.errors import IllegalMove, NotationError, quoted
from samedeal.rules.games import find_game
from samedeal.rules.moves import parse_move
from samedeal.rules.playing import play
from samedeal.rules.table import Table

MOST_MOVES = 100_000

# A comment, or a move with its number if it has one: `12. t3-t5`, `12) t3-t5`, `12,t3-t5`.
_ENTRY = re.compile(r"#[^\r\n]*+|(?:[0-9]++[.):]?+[\s,;]*+(?=[A-Za-z]))?+([^\s,;#]++)")


def score_moves(listed: MoveList) -> MovesVerdict:
    """Raises `Refusal` for text that is no game, deal or move. An illegal move gets a verdict."""
    table = _dealt(listed)
    for seq, move in enumerate(_read_moves(listed.moves), 1):
        try:
            if table.won:
                raise IllegalMove("The game is won already.")
            table = play(table, move)
        except IllegalMove as error:
            message = f"The move {quoted(move)} was not allowed. {error}"
            fault = Fault("illegal_move", message, seq)
            return MovesVerdict(False, table.won, table.home, table.score, fault)
    return MovesVerdict(True, table.won, table.home, table.score, None)


def _dealt(listed: MoveList) -> Table:
    try:
        game = find_game(listed.game)
        if listed.seed is not None and listed.deck is None:
            return deal(game, shuffle(listed.seed))
        if listed.deck is not None and listed.seed is None:
            return deal(game, parse_deck(listed.deck))
    except NotationError as error:
        raise unreadable(str(error)) from None
    raise unreadable("A list of moves needs either a seed or a deck.")


def _read_moves(written: list[str] | str) -> list[str]:
    entries: Iterable[str] = _split(written) if isinstance(written, str) else written
    moves = list(islice(entries, MOST_MOVES + 1))
    if len(moves) > MOST_MOVES:
        raise Refusal("too_large", f"The list has more than {MOST_MOVES:,} moves.")
    for seq, move in enumerate(moves, 1):
        try:
            parse_move(move)
        except NotationError as error:
            raise unreadable(f"Move {seq}: {error}") from None
    return moves


def _split(text: str) -> Iterator[str]:
    return (entry[1] for entry in _ENTRY.finditer(text) if entry[1])
