"""Reads the address at which visitors reach the site."""

import re

from samedeal.features.registry import FEATURES

_URL = re.compile(r"(https?://[\w.:\[\]-]{1,260})((?:/[^/?#]+)*)/*", re.ASCII | re.IGNORECASE)
_PATH = re.compile(r"(?:/[\w~-][\w.~-]*)*", re.ASCII)
_DEFAULT_PORT = re.compile(r"^(http:.*):80$|^(https:.*):443$")
_LONGEST_PATH = 100
_BESIDE_PAGES = ("api", "static", "healthz", "readyz", "metrics", "favicon.ico")


def read_public_url(text: str) -> str:
    """As a browser would write it, with no slash at the end. Raises `ValueError`."""
    if not (url := _URL.fullmatch(text.strip())):
        raise ValueError(
            "Give a scheme, a host and perhaps a path, as in https://club.example.org/cards."
        )
    origin, path = _DEFAULT_PORT.sub(r"\1\2", url[1].lower()), url[2]
    if len(path) > _LONGEST_PATH or not _PATH.fullmatch(path):
        raise ValueError(f"A path has up to {_LONGEST_PATH} letters, digits and - _ . ~ /")
    # A request for such a path could not show whether the proxy has stripped it.
    pages = (page.path.split("/")[1] for feature in FEATURES for page in feature.pages)
    if path and (first := path.split("/")[1]) in (*pages, *_BESIDE_PAGES):
        raise ValueError(f"The server has a /{first} of its own. Choose another path.")
    return origin + path
