"""`samedeal replay`"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Annotated

import typer

from samedeal.cli.console import NO, JsonOption, output, print_json, show
from samedeal.cli.files import (
    FileArgument,
    TokenOption,
    open_file,
    refusals_reported,
    require_linked_race,
)
from samedeal.cli.verdicts import clock, race_title, record_report
from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import Position
from samedeal.race.events import Moved, SentHome, Stopped, Undone
from samedeal.race.state import Race, Seat
from samedeal.records.positions import rewind
from samedeal.records.reader import brief, read_json, read_text
from samedeal.records.tournaments.verifier import is_tournament
from samedeal.records.verifier import examine
from samedeal.rules.cards import HIDDEN_TEXT
from samedeal.rules.table import Table

_COMMANDS = {Undone: "undo", SentHome: "finish", Stopped: "stop"}
_EMPTY = "--"


def replay(
    file: FileArgument,
    seat: Annotated[int | None, typer.Option(help="From 0.", show_default="the lowest")] = None,
    move: Annotated[
        int | None, typer.Option(help="After this many commands.", show_default="all")
    ] = None,
    at_ms: Annotated[int | None, typer.Option(help="At this time of the run, net of lag.")] = None,
    face_up: Annotated[bool, typer.Option("--face-up", help="Name face-down cards too.")] = False,
    token: TokenOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a position of a race's record. Needs no server."""
    with refusals_reported(as_json), open_file(file, token) as (data, _):
        if is_tournament(data):
            raise Refusal.of("record_is_tournament")
        finding = examine(read_json(read_text(data)))
        require_linked_race(file, finding.race_id)
        if finding.race is None:
            output(as_json, finding.verdict, record_report(finding))
            raise typer.Exit(NO)
        then = rewind(finding.race, seat, move, at_ms)
    if as_json:
        board = then.table.open_board() if face_up else then.table.board()
        print_json(Position(board, then.table.home, then.score))
        return
    standings = finding.verdict.standings or ()
    racer = next(each for each in standings if each.player == then.player)
    show([race_title(finding.race_id, finding.race), f"Seat {racer.seat}: {brief(racer.name)}"])
    show([_moment(finding.race, then, racer.seat), ""])
    for line in _board(then.table, face_up):
        typer.echo(line.rstrip())


def _moment(race: Race, then: Seat, number: int) -> str:
    total = race.seats[number].commands
    standing = f"home {then.table.home}, score {then.score}"
    if then.history is None:
        return f"Move 0 of {total}: {standing}"
    latest = then.history.latest
    played = latest.move if isinstance(latest, Moved) else _COMMANDS[type(latest)]
    time = clock(latest.at - race.starts_at - then.lag_ms)
    return f"Move {latest.n} of {total}, {played} at {time}: {standing}"


def _board(table: Table, face_up: bool) -> Iterator[str]:
    """The side piles run from bottom to top, so the card that plays is the last."""
    faces = table.open_board()
    piles = {
        name: [_card(*pair, face_up) for pair in zip(cards, faces[name], strict=True)]
        for name, cards in table.board().items()
    }
    tops = (f"{name} {(piles[name] or [_EMPTY])[-1]}" for name in table.game.foundations)
    yield "Home     " + "  ".join(tops)
    for name, pile in table.game.pile.items():
        if pile.role not in ("tableau", "foundation"):
            yield f"{pile.role.title():<9}{' '.join(piles[name]) or _EMPTY}"
    yield ""
    yield "".join(f"{name:<5}" for name in table.game.tableau)
    columns = (piles[name] or [_EMPTY] for name in table.game.tableau)
    for row in zip_longest(*columns, fillvalue="  "):
        yield "   ".join(row)


def _card(seen: str, face: str, face_up: bool) -> str:
    """A face-down card that is named is in lower case."""
    if seen == HIDDEN_TEXT:
        return typer.style(face.lower() if face_up else seen, dim=True)
    return typer.style(face, fg="red") if face[1] in "DH" else face
