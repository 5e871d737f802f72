"""`samedeal verify`"""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Annotated

import typer

from samedeal.cli.console import (
    NO,
    DeckOption,
    JsonOption,
    NumberOption,
    SeedOption,
    output,
)
from samedeal.cli.files import (
    FileArgument,
    TokenOption,
    open_file,
    refusals_reported,
    require_linked_race,
    require_linked_tournament,
)
from samedeal.cli.verdicts import moves_report, record_report, tournament_report
from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import MoveList, MovesVerdict, TournamentVerdict, Verdict
from samedeal.records.move_lists import score_moves
from samedeal.records.move_text import moves_in
from samedeal.records.reader import read_as, read_json, read_text
from samedeal.records.tournaments.verifier import examine_tournament, is_tournament
from samedeal.records.verifier import examine, is_move_list

_JSON_START = re.compile(r"\s*[\[{]")
_MOVE_WORD = re.compile(r"\b(draw|[tfcrw][0-9]*-[tfc][0-9]*)\b", re.I)


def verify(
    file: FileArgument,
    key: Annotated[
        list[str] | None, typer.Option(help="Demand this signer. Repeat it to accept several.")
    ] = None,
    game: Annotated[str | None, typer.Option(help="Read FILE as moves in this game.")] = None,
    seed: SeedOption = None,
    deck: DeckOption = None,
    number: NumberOption = None,
    token: TokenOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a race's or a tournament's record, or score a list of moves. Needs no server."""
    verdict: Verdict | TournamentVerdict | MovesVerdict
    with refusals_reported(as_json):
        keys = [_public_key(each) for each in key or ()]
        if game is None and (seed, deck, number) != (None, None, None):
            raise Refusal.of("deal_without_game")
        given = {"game": game, "seed": seed, "deck": deck, "number": number}
        with open_file(file, token) as (data, rest):
            if not is_tournament(data):
                document = _document(data) if game is None else {**given, "moves": _moves(data)}
                verdict, report = _race_or_moves(file, document, keys)
            elif game is None:
                verdict, report = _tournament(file, chain([data], rest), keys)
            else:
                raise Refusal.of("game_with_record")
    output(as_json, verdict, report)
    if not verdict.valid:
        raise typer.Exit(NO)


def _race_or_moves(
    file: str, document: object, keys: list[str]
) -> tuple[Verdict | MovesVerdict, list[str]]:
    if not is_move_list(document):
        finding = examine(document, keys)
        require_linked_race(file, finding.race_id)
        return finding.verdict, record_report(finding, key_demanded=bool(keys))
    if keys:
        raise Refusal.of("key_with_moves")
    require_linked_tournament(file, None)
    verdict = score_moves(read_as(document, MoveList, "a list of moves"))
    return verdict, moves_report(verdict)


def _tournament(
    file: str, chunks: Iterable[bytes], keys: list[str]
) -> tuple[TournamentVerdict, list[str]]:
    finding = examine_tournament(chunks, keys)
    require_linked_tournament(file, finding.tournament_id)
    return finding.verdict, tournament_report(finding.verdict, key_demanded=bool(keys))


def _document(data: bytes) -> object:
    text = read_text(data)
    try:
        return read_json(text)
    except Refusal as refusal:
        if text.lstrip().startswith(("{", "<")) or not _MOVE_WORD.search(text):
            raise
        raise Refusal.of("moves_without_game", problem=refusal.message) from None


def _moves(data: bytes) -> object:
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
    return moves


def _public_key(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", key := text.strip().lower()):
        raise Refusal.of("invalid_key")
    return key
