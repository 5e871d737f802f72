"""Lets other sites' pages read public data."""


def read_origins(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())
