"""Who may see what. Every route and socket asks here."""

from samedeal.protocol.errors import Refusal
from samedeal.race.state import Race


def may_see(race: Race, viewer: str | None, number: int | None, now: int) -> bool:
    """Whether a viewer may see a seat's board or, without a seat, the board that all start on."""
    if not race.dealt_out:
        return False
    own = race.seat_of.get(viewer) if viewer else None
    if own is not None:
        if number in (own, None):
            return True
        # A rival's board may show cards that are still face down for this racer.
        if race.seats[own].status == "racing":
            return False
    return (race.status == "finished" or race.settings.watch == "live") and not embargoed(race, now)


def chose_deal(race: Race, viewer: str | None) -> bool:
    """Anybody else could look up a deal's solution by its number, so they wait for the reveal."""
    return viewer is not None and viewer == race.created.creator


def embargoed(race: Race, now: int) -> bool:
    """Whether others may still play this deal. The last run to start gets its full time limit."""
    if (until := race.created.embargo_until) is None:
        return False
    seconds = race.settings.countdown_s + race.settings.time_limit_s
    return now < until + seconds * 1000 + race.ruleset.credit_a_run_ms


def require_revealed(race: Race, now: int) -> None:
    """Guards whatever shows the deal: records, positions, reviews, ghosts and practice."""
    if race.status != "finished":
        raise Refusal.of("deal_secret")
    if embargoed(race, now):
        raise Refusal.of("embargoed")
