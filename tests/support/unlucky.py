"""`samedeal`, but no search finds a deal. A test ends a wait for one by stocking a seed."""

import sys
import time
from pathlib import Path

COMMAND = (sys.executable, __file__)


def searches(server):
    """How many have been started."""
    notes = server.folder / "searches"
    return notes.stat().st_size if notes.exists() else 0


def find_nothing(kind):
    with Path("searches").open("a") as notes:
        notes.write(".")
    time.sleep(0.05)


if __name__ == "__main__":
    from samedeal.cli import main
    from samedeal.features.deals import dealer
    from samedeal.web import slow_answers

    dealer.search_briefly = find_nothing
    slow_answers.SILENCE_S = 0.2
    main()
