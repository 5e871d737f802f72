"""A tournament as its viewers see it. Nothing in it is secret but the lot and named seeds."""

from collections.abc import Iterator, Mapping
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import asdict

from samedeal.protocol.tournaments import (
    Entry,
    FixtureStatus,
    MatchView,
    RoundView,
    TournamentRace,
    TournamentStanding,
    TournamentSummary,
    TournamentView,
)
from samedeal.protocol.views import NamedPlayer
from samedeal.tournament.matches import wins
from samedeal.tournament.state import Fixture, Round, Tournament
from samedeal.tournament.table import Row, table


class Parts(Struct, frozen=True):
    """Worked out once for all viewers. `entries` has each entrant's own part."""

    summary: TournamentSummary
    races: list[TournamentRace]
    standings: list[TournamentStanding]
    matches: list[MatchView]
    entries: Mapping[str, Entry]

    def view(self, viewer: str | None) -> TournamentView:
        return TournamentView(
            **asdict(self.summary),
            races=self.races,
            standings=self.standings,
            matches=self.matches,
            you=self.entries.get(viewer or ""),
        )


def tournament_url(tournament_id: str) -> str:
    return f"/t/{tournament_id}"


def commitment(state: Tournament) -> str:
    return sha256(state.created.lot.encode()).hexdigest()


def named(state: Tournament) -> set[str]:
    return {state.created.organiser, *state.entrants}


def parts_of(tournament_id: str, state: Tournament, names: Mapping[str, str]) -> Parts:
    """`names` has everybody who is `named`."""
    standings = [_standing(state, row, names) for row in table(state)]
    races = [race for each in state.void for race in _races(each, void=True)]
    races += (race for each in state.rounds for race in _races(each, void=False))
    matches = [*_matches(state, names)] if state.knockout else []
    summary = summary_of(tournament_id, state, names, rows=len(standings))
    return Parts(summary, races, standings, matches, _entries(state, standings, names))


def round_views(state: Tournament, with_seeds: bool) -> list[RoundView]:
    views = []
    for number in range(1, (len(state.rounds) if state.over else state.last_round) + 1):
        played = state.rounds[number - 1] if number <= len(state.rounds) else None
        plan = played.plan if played else state.plan_for(number)
        views.append(
            RoundView(
                round=number,
                status="planned" if not played else "ended" if played.ended else "running",
                final=state.is_final(number),
                settings=plan.settings,
                known_deal=plan.known_deal,
                seed=plan.seed if with_seeds else None,
                number=plan.number if with_seeds else None,
            )
        )
    return views


def summary_of(
    tournament_id: str, state: Tournament, names: Mapping[str, str], rows: int
) -> TournamentSummary:
    rules, organiser = state.rules, state.created.organiser
    return TournamentSummary(
        id=tournament_id,
        url=tournament_url(tournament_id),
        name=rules.name,
        format=rules.format,
        status=state.status,
        round=len(state.rounds),
        rounds=round_views(state, with_seeds=state.status == "finished"),
        organiser=NamedPlayer(organiser, names[organiser]),
        created_at=state.created.at,
        starts_at=rules.starts_at,
        next_round_at=state.next_round_at,
        paused=state.paused and not state.over,
        dealing=any(not each.race for _, each in state.open_fixtures()),
        ended_early=state.ended_early,
        final=rules.final,
        best_of=rules.best_of,
        break_s=rules.break_s,
        ready_s=rules.ready_s,
        listed=rules.listed,
        commitment=commitment(state),
        entrants=len(state.active),
        rows=rows,
    )


def _standing(state: Tournament, row: Row, names: Mapping[str, str]) -> TournamentStanding:
    status, scored = state.status_of(row.player), row.by_round
    counted = (each.number for each in state.rounds if state.knockout or not each.final)
    final = state.rounds[-1] if state.rounds and state.rounds[-1].final else None
    missed_final = bool(final and row.player not in final.groups[0].players)
    return TournamentStanding(
        place=row.place,
        player=row.player,
        name=names[row.player],
        bot=state.entrants[row.player].bot,
        status=status,
        points=row.half_points / 2,
        solved=row.solved,
        score=row.score,
        rounds=[scored[number] / 2 if number in scored else None for number in counted],
        seed=state.seeds.get(row.player),
        out=status == "removed" or row.lost_in is not None or missed_final,
        final_place=row.final_place or None,
    )


def _races(played: Round, void: bool) -> Iterator[TournamentRace]:
    """In the order in which they were added."""
    fixtures = (
        (fixture, index) for index, group in enumerate(played.groups) for fixture in group.fixtures
    )
    for fixture, index in sorted(fixtures, key=lambda pair: pair[0].number):
        if fixture.race:
            runs = fixture.outcome.runs if fixture.outcome else ()
            yield TournamentRace(
                id=fixture.race,
                round=played.number,
                group=index,
                players=played.groups[index].players,
                status="void" if void else _status(fixture),
                winners=tuple(run.player for run in runs if run.place == 1),
            )


def _status(fixture: Fixture) -> FixtureStatus:
    if fixture.outcome is None:
        return "open"
    return "finished" if fixture.outcome.runs else "cancelled"


def _matches(state: Tournament, names: Mapping[str, str]) -> Iterator[MatchView]:
    for played in state.rounds:
        for index, match in enumerate(played.groups):
            won = wins(match)
            yield MatchView(
                round=played.number,
                group=index,
                players=[NamedPlayer(player, names[player]) for player in match.players],
                wins=[won[player] for player in match.players],
                winner=match.winner,
                decided_by=match.decided_by,
            )


def _entries(
    state: Tournament, standings: list[TournamentStanding], names: Mapping[str, str]
) -> dict[str, Entry]:
    entries = {each.player: Entry(each, None, in_round=False) for each in standings}
    for player in state.entrants.keys() - entries.keys():
        entries[player] = Entry(_standing(state, Row(player=player, place=0), names), None, False)
    for group in state.running_round.groups if state.running_round else ():
        for player in () if group.done else group.players:
            entries[player].in_round = True
            entries[player].race = group.fixtures[-1].race if group.racing else None
    return entries
