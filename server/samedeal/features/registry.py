"""Every feature of the server. Their links and buttons appear in this order."""

from importlib import import_module

from samedeal.web.extensions import Extensions
from samedeal.web.feature import Feature

_MODULES = (
    "accounts.device_routes",
    "accounts.routes",
    "accounts.signing_in",
    "archive.feature",
    "bots.routes",
    "chat.routes",
    "deals.feature",
    "feed.routes",
    "games.routes",
    "ghosts.routes",
    "hosts.own_races",
    "hosts.routes",
    "matchmaking.routes",
    "daily.routes",
    "members.routes",
    "moderation.pages",
    "moderation.reporting",
    "moderation.routes",
    "practice.routes",
    "profiles.routes",
    "races.pages",
    "races.routes",
    "ratings.routes",
    "records.routes",
    "results.feature",
    "reviews.routes",
    "series.pages",
    "series.routes",
    "tournaments.chat",
    "tournaments.listing",
    "tournaments.overlay",
    "tournaments.pages",
    "tournaments.record",
    "tournaments.routes",
    "tournaments.standings",
)

FEATURES: list[Feature] = [import_module(f"{__package__}.{name}").feature for name in _MODULES]
EXTENSIONS = Extensions(each for feature in FEATURES for each in feature.extensions)
