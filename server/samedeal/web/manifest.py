"""The manifest, by which a phone puts the site on its home screen."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from samedeal.web.answers import json_answer
from samedeal.web.services import services_of


async def _manifest(request: Request) -> Response:
    config = services_of(request).config
    home, masked = f"{config.root}/", {"type": "image/png", "purpose": "any maskable"}
    return json_answer(
        {
            "id": home,
            "name": config.site_name,
            "short_name": config.site_name,
            "description": "Race your friends at solitaire on one identical deal.",
            "start_url": home,
            "scope": home,
            "display": "standalone",
            "background_color": "#f6f2e9",
            "theme_color": "#1d5c56",
            "categories": ["games"],
            "icons": [
                {"src": "icon.svg", "sizes": "any", "type": "image/svg+xml"},
                {"src": "icon-192.png", "sizes": "192x192", **masked},
                {"src": "icon-512.png", "sizes": "512x512", **masked},
            ],
        }
    )


route = Route("/static/icons/manifest.json", _manifest)
