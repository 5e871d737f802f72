"""`samedeal verify`"""

import re
from typing import Annotated

import typer

from samedeal.cli.console import NO, DeckOption, JsonOption, SeedOption, output
from samedeal.cli.files import FileArgument, read_file, refusals_reported, require_linked_race
from samedeal.cli.verdicts import moves_report, record_report
from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import MoveList, MovesVerdict, Verdict
from samedeal.records.move_lists import score_moves
from samedeal.records.move_text import moves_in
from samedeal.records.reader import read_as, read_json, read_text
from samedeal.records.verifier import examine, is_move_list

_JSON_START = re.compile(r"\s*[\[{]")
_MOVE_WORD = re.compile(r"\b(draw|[tfrw][0-9]*-[tf][0-9]*)\b", re.I)


def verify(
    file: FileArgument,
    key: Annotated[
        list[str] | None, typer.Option(help="Demand this signer. Repeat it to accept several.")
    ] = None,
    game: Annotated[str | None, typer.Option(help="Read FILE as moves in this game.")] = None,
    seed: SeedOption = None,
    deck: DeckOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a race's record, or score a list of moves. Needs no server."""
    verdict: Verdict | MovesVerdict
    with refusals_reported(as_json):
        keys = [_public_key(each) for each in key or ()]
        if game is None and (seed, deck) != (None, None):
            raise Refusal.of("deal_without_game")
        data = read_file(file)
        document = _document(data) if game is None else _move_list(data, game, seed, deck)
        if not is_move_list(document):
            finding = examine(document, keys)
            require_linked_race(file, finding.race_id)
            verdict, report = finding.verdict, record_report(finding, key_demanded=bool(keys))
        elif keys:
            raise Refusal.of("key_with_moves")
        else:
            verdict = score_moves(read_as(document, MoveList, "a list of moves"))
            report = moves_report(verdict)
    output(as_json, verdict, report)
    if not verdict.valid:
        raise typer.Exit(NO)


def _document(data: bytes) -> object:
    text = read_text(data)
    try:
        return read_json(text)
    except Refusal as refusal:
        if text.lstrip().startswith(("{", "<")) or not _MOVE_WORD.search(text):
            raise
        raise Refusal.of("moves_without_game", problem=refusal.message) from None


def _move_list(data: bytes, game: str, seed: str | None, deck: str | None) -> object:
    """The moves are text, a JSON list, or an object such as `solve --json` prints."""
    # A comment may be in any encoding. Anywhere else, a stray byte is reported as no move.
    text = read_text(data, errors="replace")
    moves = read_json(text) if _JSON_START.match(text) else text
    if isinstance(moves, str) and not any(moves_in(moves)):
        raise Refusal.of("no_moves") if text.strip() else Refusal.of("file_empty")
    if isinstance(moves, dict):
        if "format" in moves:
            raise Refusal.of("game_with_record")
        moves = moves.get("moves")
    return {"game": game, "seed": seed, "deck": deck, "moves": moves}


def _public_key(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", key := text.strip().lower()):
        raise Refusal.of("invalid_key")
    return key
