"""Serves the browser's scripts and styles, and tells which of its modules a page should preload."""

import posixpath
import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from msgspec import msgpack
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

_IN_WHEEL = Path(__file__).parent / "static"
STATIC = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[3] / "client" / "web"

_STATIC_IMPORT = re.compile(r'^(?:import|export|\}) (?:[^"\n]*\bfrom )?"(\.[^"]+)";$', re.MULTILINE)
_JSDOC = re.compile(r"/\*\*.*?\*/", re.DOTALL)
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


def asset_url(path: str) -> str:
    """It names the version of all scripts and styles, so an upgrade never mixes old and new."""
    return f"/static/v/{_version()}/{path}"


async def serve_asset(request: Request) -> Response:
    """A race's page has a hundred modules, so a browser keeps them and does not ask again."""
    path = request.path_params["path"]
    if path not in _assets():
        raise HTTPException(404)
    # During an upgrade, the page may have come from a node with another version.
    is_own = request.path_params["version"] == _version()
    headers = {"Cache-Control": "max-age=31536000, immutable" if is_own else "no-store"}
    return Response(_assets()[path], media_type=_MEDIA_TYPES[Path(path).suffix], headers=headers)


@cache
def _assets() -> dict[str, bytes]:
    paths = sorted(path for path in STATIC.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {path.relative_to(STATIC).as_posix(): _as_sent(path) for path in paths}


def _as_sent(path: Path) -> bytes:
    """Scripts go without their JSDoc, a quarter of their size. Lines keep their numbers."""
    source = path.read_text(encoding="utf-8")
    if path.suffix == ".js":
        source = _JSDOC.sub(lambda comment: "\n" * comment[0].count("\n"), source)
    return source.encode()


@cache
def _version() -> str:
    return sha256(msgpack.encode(_assets())).hexdigest()[:12]


@cache
def imports_of(*entries: str) -> tuple[str, ...]:
    """The entries and their static imports, recursively, as paths in the static folder."""
    found = list(entries)
    for module in found:
        source = (STATIC / module).read_text(encoding="utf-8")
        for relative in _STATIC_IMPORT.findall(source):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(module), relative))
            if imported not in found:
                found.append(imported)
    return tuple(found)
