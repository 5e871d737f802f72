"""The pages. The server renders them, and scripts run the live parts."""

from starlette.responses import RedirectResponse
from starlette.routing import Route

from samedeal.web.pages import games, league, race, watching
from samedeal.web.pages.rendering import error_page

__all__ = ["error_page", "routes"]

routes = [
    *games.routes,
    *race.routes,
    *league.routes,
    *watching.routes,
    # Browsers ask for this unbidden, for answers that are not pages.
    Route("/favicon.ico", lambda _: RedirectResponse("/static/icons/icon-192.png")),
]
