"""Writes `schemas/` from the types and routes: `python -m samedeal.hosting.schemas FOLDER`."""

import inspect
import json
import re
import sys
from functools import reduce
from operator import or_
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import msgspec
from starlette.responses import Response

from samedeal.features.registry import EXTENSIONS, FEATURES
from samedeal.protocol.errors import ErrorAnswer, reasons
from samedeal.protocol.to_client import (
    Chat,
    ChatDeleted,
    ChatRulesChanged,
    Pong,
    Refused,
    Rejected,
    ServerMessage,
)
from samedeal.protocol.to_server import ClientMessage
from samedeal.protocol.tournaments import TournamentMessage
from samedeal.records.record import Record
from samedeal.records.tournaments.record import TournamentRecord
from samedeal.web.routing import PREFIX, Endpoint, Section

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_REFERENCE = "#/components/schemas/{name}"
_ON_A_TOURNAMENT = (
    TournamentMessage | Chat | ChatDeleted | ChatRulesChanged | Rejected | Refused | Pong
)


def documents() -> dict[str, str]:
    """Each file's name and text."""
    schemas = {
        "client-message.json": _json_schema("What a client sends on a socket", ClientMessage),
        "server-message.json": _json_schema("What the server sends on a socket", ServerMessage),
        "record.json": _json_schema("The record of a finished race", Record),
        "tournament-message.json": _json_schema(
            "What the server sends on a tournament's socket", _ON_A_TOURNAMENT
        ),
        "tournament-record.json": _json_schema(
            "The record of a finished tournament", TournamentRecord
        ),
        "openapi.json": _OpenApi().document(),
        "reasons.json": {
            reason: {"code": code, "message": template}
            for reason, (code, template) in reasons().items()
        },
    }
    return {
        name: json.dumps(schema, indent=2, ensure_ascii=False) + "\n"
        for name, schema in schemas.items()
    }


def _json_schema(title: str, kind: Any) -> dict[str, Any]:
    return {"$schema": _DIALECT, "title": title, **_tidy(msgspec.json.schema(kind))}


def _tidy(schema: Any) -> Any:
    """Docstrings lose their indentation, which differs between versions of Python.

    `discriminator` goes, since it is not JSON Schema and strict validators refuse it. Each
    alternative's `type` tells them apart without it.
    """
    if isinstance(schema, list):
        return [_tidy(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: " ".join(value.split())
        if key == "description" and type(value) is str
        else _tidy(value)
        for key, value in schema.items()
        if key != "discriminator"
    }


def _is_required(body: Any) -> bool:
    """An empty body is read as `{}`, which is enough where every field has a default."""
    try:
        msgspec.convert({}, body)
    except msgspec.ValidationError:
        return True
    return False


def _alternatives(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


class _OpenApi:
    def __init__(self) -> None:
        self._slots: list[tuple[Any, dict[str, Any]]] = []

    def document(self) -> dict[str, Any]:
        paths: dict[str, dict[str, Any]] = {}
        for endpoint in (each for feature in FEATURES for each in feature.endpoints):
            paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = self._operation(endpoint)
        # All at once, so that two types of one name are told apart.
        kinds = [kind for kind, _ in self._slots]
        schemas, components = msgspec.json.schema_components(kinds, ref_template=_REFERENCE)
        for (_, slot), schema in zip(self._slots, schemas, strict=True):
            slot.update(schema)
        return {
            "openapi": "3.1.0",
            "info": {"title": "Samedeal", "version": "1"},
            "servers": [{"url": PREFIX}],
            "paths": _tidy(dict(sorted(paths.items()))),
            "components": {
                "schemas": _tidy(components),
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
        }

    def _operation(self, endpoint: Endpoint) -> dict[str, Any]:
        hints = endpoint.hints
        operation: dict[str, Any] = {
            "operationId": endpoint.handler.__name__,
            "description": inspect.getdoc(endpoint.handler) or "",
            "parameters": self._parameters(endpoint),
            "responses": self._responses(endpoint),
        }
        if "player" in hints or "viewer" in hints:
            operation["security"] = [{"token": []}] + ([] if "player" in hints else [{}])
        if endpoint.takes:
            operation["requestBody"] = {"required": True, **self._content(endpoint.takes)}
        elif body := hints.get("body"):
            operation["requestBody"] = {"required": _is_required(body), **self._content(body)}
        return operation

    def _parameters(self, endpoint: Endpoint) -> list[dict[str, Any]]:
        in_path = [
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in re.findall(r"{(\w+)}", endpoint.path)
        ]
        query = endpoint.hints.get("query")
        return in_path + [
            {
                "name": field.encode_name,
                "in": "query",
                "required": field.required,
                "schema": self._schema(field.type),
            }
            for field in (msgspec.structs.fields(query) if query else ())
        ]

    def _responses(self, endpoint: Endpoint) -> dict[str, Any]:
        choices = _alternatives(endpoint.gives or endpoint.hints["return"])
        responses: dict[str, Any] = {}
        if bodies := [each for each in choices if each not in (NoneType, Response)]:
            added = [s.hints["return"] for s in EXTENSIONS.of(Section) if s.path == endpoint.merges]
            content = self._content(reduce(or_, bodies), *added)
            responses[str(endpoint.status)] = {"description": "Done", **content}
        elif Response in choices:
            responses[str(endpoint.status)] = {"description": "Done"}
        if NoneType in choices:
            responses["204"] = {"description": "Nothing to say"}
        return responses | {"default": {"description": "Refused", **self._content(ErrorAnswer)}}

    def _content(self, kind: Any, *added: Any) -> dict[str, Any]:
        """A body of this type, which also has the fields of the `added` types."""
        choices = list(map(self._schema, _alternatives(kind)))
        schema = {"anyOf": choices} if len(choices) > 1 else choices[0]
        if added:
            schema = {"allOf": [schema, *map(self._schema, added)]}
        return {"content": {"application/json": {"schema": schema}}}

    def _schema(self, kind: Any) -> dict[str, Any]:
        """Empty for now; `document` fills it in."""
        self._slots.append((kind, {}))
        return self._slots[-1][1]


if __name__ == "__main__":
    for file_name, text in documents().items():
        Path(sys.argv[1], file_name).write_text(text, encoding="utf-8")
