"""Results of independent programs, read from the folder that SAMEDEAL_CONFORMANCE_DIR names."""

import json
import os
from pathlib import Path

import pytest


def conformance(name):
    folder = os.environ.get("SAMEDEAL_CONFORMANCE_DIR")
    if not folder:
        pytest.skip("SAMEDEAL_CONFORMANCE_DIR is not set")
    return [json.loads(line) for line in Path(folder, name).read_text().splitlines()]
