"""Routes by which the organiser moderates a tournament's chat. Lines are written on sockets."""

from samedeal.features.chat.moderating import Moderating
from samedeal.features.tournaments.tournaments import Tournaments
from samedeal.protocol.api import Player
from samedeal.protocol.chat import ChatSwitch
from samedeal.web.feature import Feature

feature = Feature(__package__)


@feature.route("PATCH", "/tournaments/{tournament_id}/chat")
async def switch_tournament_chat(
    moderating: Moderating,
    tournaments: Tournaments,
    tournament_id: str,
    player: Player,
    body: ChatSwitch,
) -> None:
    """Turn the chat off or on, for the tournament and its races. Its lines stay."""
    await moderating.switch(tournaments.venue(tournament_id), player.id, body.on)


@feature.route("DELETE", "/tournaments/{tournament_id}/chat/{line_id}")
async def delete_tournament_line(
    moderating: Moderating,
    tournaments: Tournaments,
    tournament_id: str,
    line_id: str,
    player: Player,
) -> None:
    """Delete a line for everybody, unless it has gone already."""
    await moderating.delete(tournaments.venue(tournament_id), player.id, line_id)


@feature.route("PUT", "/tournaments/{tournament_id}/silenced/{player_id}")
async def silence_in_tournament(
    moderating: Moderating,
    tournaments: Tournaments,
    tournament_id: str,
    player_id: str,
    player: Player,
) -> None:
    """Keep somebody from writing in the chat of the tournament and its races. Their lines stay."""
    await moderating.silence(tournaments.venue(tournament_id), player.id, player_id)


@feature.route("DELETE", "/tournaments/{tournament_id}/silenced/{player_id}")
async def unsilence_in_tournament(
    moderating: Moderating,
    tournaments: Tournaments,
    tournament_id: str,
    player_id: str,
    player: Player,
) -> None:
    """Let somebody who was silenced write again."""
    await moderating.unsilence(tournaments.venue(tournament_id), player.id, player_id)
