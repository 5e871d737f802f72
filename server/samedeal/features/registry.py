"""Every feature of the server. Nothing else names them all."""

from importlib import import_module

from samedeal.web.feature import Feature

_MODULES = (
    "accounts.routes",
    "bots.keys",
    "bots.routes",
    "daily.routes",
    "deals.feature",
    "games.routes",
    "ghosts.routes",
    "matchmaking.routes",
    "practice.routes",
    "profiles.routes",
    "races.pages",
    "races.routes",
    "ratings.routes",
    "records.routes",
    "results.feature",
    "reviews.routes",
)

FEATURES: list[Feature] = [import_module(f"{__package__}.{name}").feature for name in _MODULES]
