"""The score of a bare list of moves, as an offline client or a person would write it down."""

from itertools import islice

from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import Fault, MoveList, MovesVerdict
from samedeal.records.move_text import WrittenMove, moves_in
from samedeal.rules.errors import IllegalMove, NotationError, quoted
from samedeal.rules.games import find_game
from samedeal.rules.given import deal_given
from samedeal.rules.moves import parse_move
from samedeal.rules.playing import play
from samedeal.rules.table import Table

MOST_MOVES = 100_000

_ABOUT_TABLES = "A note starts with #, and a table needs a header row with a column named 'move'."


def score_moves(listed: MoveList) -> MovesVerdict:
    """Raises `Refusal` for text that is no game, deal or move. An illegal move gets a verdict."""
    table = _dealt(listed)
    for seq, move in enumerate(_read_moves(listed.moves), 1):
        try:
            if table.won:
                raise IllegalMove("The game is won already.")
            table = play(table, move.text)
        except IllegalMove as error:
            message = f"The move {quoted(move.text)}{_where(move)} was not allowed. {error}"
            if listed.seed and listed.seed != listed.seed.strip():
                message += " The seed starts or ends with white space, which changes the deal."
            fault = Fault("illegal_move", message, seq)
            return MovesVerdict(False, table.won, table.home, table.score, fault)
    return MovesVerdict(True, table.won, table.home, table.score, None)


def _dealt(listed: MoveList) -> Table:
    try:
        game = find_game(listed.game)
        if table := deal_given(game, listed.seed, listed.deck, listed.number):
            return table
    except NotationError as error:
        raise Refusal.of("invalid_deal", problem=str(error)) from None
    raise Refusal.of("moves_without_deal")


def _read_moves(written: list[str] | str) -> list[WrittenMove]:
    entries = (
        moves_in(written)
        if isinstance(written, str)
        else (WrittenMove(each, None) for each in written)
    )
    moves = list(islice(entries, MOST_MOVES + 1))
    if len(moves) > MOST_MOVES:
        raise Refusal.of("too_many_listed_moves", limit=MOST_MOVES)
    for seq, move in enumerate(moves, 1):
        try:
            parse_move(move.text)
        except NotationError as error:
            advice = f" {_ABOUT_TABLES}" if move.line else ""
            raise Refusal.of(
                "invalid_listed_move",
                number=seq,
                where=_where(move),
                problem=str(error),
                advice=advice,
            ) from None
    return moves


def _where(move: WrittenMove) -> str:
    return f" on line {move.line}" if move.line else ""
