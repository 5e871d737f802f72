"""The parameters that the routes of several features take."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from samedeal.protocol.errors import Refusal
from samedeal.rules.errors import NotationError
from samedeal.rules.games import find_game

MOST_ROWS = 1000

Rows: TypeAlias = Annotated[int, Meta(ge=1, le=MOST_ROWS)]
Format: TypeAlias = Literal["json", "csv"]


class GameChoice(Struct):
    game: str


def game_id(text: str) -> str:
    try:
        return find_game(text).id
    except NotationError as error:
        raise Refusal.of("invalid_field", field="game", problem=str(error)) from None
