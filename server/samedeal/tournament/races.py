"""From a tournament's fixture to a race, and from that race back to what counts of it."""

from msgspec.structs import asdict

from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Ready
from samedeal.race.commands import Command, Join
from samedeal.race.creation import Deal, Plan
from samedeal.race.events import Assignment, Stopped
from samedeal.race.policies import TOURNAMENT
from samedeal.race.state import Race
from samedeal.tournament.events import Outcome, Run
from samedeal.tournament.state import Group, Round, Tournament


def plan_race(
    tournament_id: str, state: Tournament, played: Round, group: Group, number: int, deal: Deal
) -> Plan:
    """A match needs both its players. A heat is raced by whoever comes."""
    fewest = 2 if state.knockout else 1
    return Plan(
        settings=Settings(seats=len(group.players), **asdict(played.plan.settings)),
        deal=deal,
        policy=TOURNAMENT,
        known_deal=played.plan.known_deal,
        lobby_ms=state.rules.ready_s * 1000,
        assignment=Assignment(tournament_id, played.number, number, group.players, fewest),
    )


def seating(state: Tournament, group: Group) -> list[tuple[str, Command]]:
    """The commands that a race is created with. The server's own bots are ready at once."""
    entrants = {player: state.entrants[player] for player in group.players}
    joins = [(player, Join(each.bot, each.level)) for player, each in entrants.items()]
    return [*joins, *((player, Ready()) for player, each in entrants.items() if each.level)]


def outcome_of(race: Race) -> Outcome:
    """For a tournament's race that is over."""
    assert race.created.assignment
    runs = []
    for end in race.standings:
        seat = race.seats[end.seat]
        stopped = seat.history is not None and isinstance(seat.history.latest, Stopped)
        runs.append(
            Run(end.player, end.place, seat.commands > stopped, end.status == "won", end.score)
        )
    # When a rival has left the lobby early, whoever is still in it was not late.
    in_time = race.at < race.lobby.start_by
    present = {seat.player for seat in race.seats.values() if in_time or seat.ready_at}
    players = race.created.assignment.players
    return Outcome(tuple(runs), tuple(player for player in players if player not in present))
