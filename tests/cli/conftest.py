import io
import json
import sys
from collections import namedtuple

import pytest

from samedeal.cli import main

Run = namedtuple("Run", "status out err")


@pytest.fixture
def run(monkeypatch, capsys):
    """The command, in this process. `stdin` is bytes, or a value to give as JSON."""

    def run(*arguments, stdin=b""):
        data = stdin if isinstance(stdin, bytes) else json.dumps(stdin).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        monkeypatch.setattr(sys, "argv", ["samedeal", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Run(ended.value.code, *capsys.readouterr())

    return run
