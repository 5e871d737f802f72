"""Verdicts as text for a terminal."""

from samedeal.protocol.records import (
    Fault,
    MovesVerdict,
    TournamentFacts,
    TournamentFault,
    TournamentVerdict,
    Verdict,
)
from samedeal.protocol.tournaments import TournamentStanding
from samedeal.protocol.views import Standing
from samedeal.race.state import Race
from samedeal.records.reader import brief
from samedeal.records.verifier import Finding


def record_report(finding: Finding, key_demanded: bool = False) -> list[str]:
    verdict, race = finding.verdict, finding.race
    trust = _trust(verdict, key_demanded)
    if race is None:
        return trust
    header = f"{'Place':>5} {'Seat':>4}  {'Status':<9} {'Home':>4} {'Score':>6} {'Time':>10}  Name"
    rows = (_row(each, each.seat in verdict.hurried) for each in verdict.standings or ())
    return [*trust, "", race_title(finding.race_id, race), header, *rows]


def tournament_report(verdict: TournamentVerdict, key_demanded: bool) -> list[str]:
    trust, facts = _trust(verdict, key_demanded), verdict.tournament
    if facts is None:
        return trust
    points = "Wins" if facts.format == "knockout" else "Points"
    return [
        *trust,
        "",
        _tournament_title(facts),
        f"The lot's commitment: {facts.commitment}",
        f"{'Place':>5} {points:>6} {'Solved':>6} {'Score':>7}  Name",
        *map(_tournament_row, verdict.standings or ()),
    ]


def moves_report(verdict: MovesVerdict) -> list[str]:
    reached = f"home {verdict.home}, score {verdict.score}."
    if verdict.error:
        return [f"NOT VALID. {fault_text(verdict.error, 'Move')}", f"Before it: {reached}"]
    outcome = "Won" if verdict.won else "Not won"
    return ["Valid: every move is legal. A list of moves is not signed.", f"{outcome}: {reached}"]


def fault_text(fault: Fault, counted: str) -> str:
    """The fault of a tournament's race says by itself where it is."""
    placed = fault.seq is None or (isinstance(fault, TournamentFault) and fault.race is not None)
    return fault.message if placed else f"{counted} {fault.seq}: {fault.message}"


def race_title(race_id: str, race: Race) -> str:
    """It names whatever makes a score worth less than it seems."""
    remarks = {
        "rated": race.rated,
        f"deal #{race.dealt.number}": race.dealt.number,
        "on a known deal": race.created.known_deal,
        f"from move {len(race.dealt.opening)}": race.dealt.opening,
        "with free undo": race.settings.undo == "free",
        "with hints": any(seat.hinted for seat in race.seats.values()),
        "interrupted": race.interrupted and not race.outages,
        f"interrupted for {race.outage_ms / 1000:.1f} s": race.outages,
    }
    said = (remark for remark, holds in remarks.items() if holds)
    return ", ".join((f"Race {brief(race_id)}: {race.opening.game.name}", *said))


def clock(ms: int) -> str:
    return f"{ms // 60_000}:{ms % 60_000 / 1000:06.3f}"


def _trust(verdict: Verdict | TournamentVerdict, key_demanded: bool) -> list[str]:
    if verdict.error:
        judgement = f"NOT VALID. {fault_text(verdict.error, 'Event')}"
    elif verdict.signed_by is None:
        judgement = "Valid, but NOT SIGNED: the play is legal, and anybody could have made it up."
    elif key_demanded:
        judgement = "Valid, and signed by the key that you gave."
    else:
        judgement = "Valid and signed. To know by whom, give --key from the server's /api/v1/keys."
    return [judgement, f"Signed by {verdict.signed_by}"] if verdict.signed_by else [judgement]


def _tournament_title(facts: TournamentFacts) -> str:
    """It names whatever makes a table worth less than it seems."""
    remarks = {
        f"known deals in round {', '.join(map(str, facts.known_deals))}": facts.known_deals,
        f"void rounds: {facts.void_rounds}": facts.void_rounds,
        "ended early": facts.ended_early,
    }
    said = (remark for remark, holds in remarks.items() if holds)
    size = f"rounds: {facts.rounds}, races: {facts.races:,}"
    return "; ".join(
        (f"Tournament {brief(facts.id)}: {brief(facts.name)}", facts.format, size, *said)
    )


def _tournament_row(each: TournamentStanding) -> str:
    remarks = ["bot"] * each.bot + [each.status] * (each.status != "in")
    if each.final_place:
        remarks.append(f"place {each.final_place} in the final")
    return f"{each.place:5} {each.points:6g} {each.solved:6} {each.score:7}  {brief(each.name)}" + (
        f" ({', '.join(remarks)})" if remarks else ""
    )


def _row(each: Standing, hurried: bool) -> str:
    return (
        f"{each.place:5} {each.seat:4}  {each.status.replace('_', ' '):<9} {each.home:4} "
        f"{each.score:6} {clock(each.time_ms):>10}  {brief(each.name)}"
        f"{f' (after {each.lag_ms / 1000} s for lag)' if each.lag_ms else ''}"
        f"{' (fast-forwarded)' if hurried else ''}"
    )
