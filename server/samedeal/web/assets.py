"""Serves the browser client's files, and tells which of its modules a page should preload."""

import asyncio
import posixpath
import re
from functools import cache
from pathlib import Path

from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_IN_WHEEL = Path(__file__).parent / "static"
STATIC = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[3] / "client" / "web"

_STATIC_IMPORT = re.compile(r'^(?:import|export|\}) (?:[^"\n]*\bfrom )?"(\.[^"]+)";$', re.MULTILINE)
_JSDOC = re.compile(r"/\*\*.*?\*/", re.DOTALL)


class ClientFiles(StaticFiles):
    """Scripts go without their JSDoc, which is a quarter of their compressed size."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if not (isinstance(response, FileResponse) and path.endswith(".js")):
            return response
        source = await asyncio.to_thread(Path(response.path).read_text, encoding="utf-8")
        # Lines keep their numbers, for the sake of stack traces.
        code = _JSDOC.sub(lambda comment: "\n" * comment[0].count("\n"), source)
        kept = ("content-type", "etag", "last-modified")
        return Response(code, headers={name: response.headers[name] for name in kept})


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
