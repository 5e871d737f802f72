"""The game that a request names."""

from samedeal.protocol.errors import Refusal
from samedeal.rules.errors import NotationError
from samedeal.rules.games import find_game


def game_id(text: str) -> str:
    try:
        return find_game(text).id
    except NotationError as error:
        raise Refusal.of("invalid_field", field="game", problem=str(error)) from None
