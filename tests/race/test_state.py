import subprocess
import sys

_FREE_LONG_LISTS = """
from samedeal.race.state import History, UndoStack

history = stack = None
for depth in range(600_000):
    history, stack = History(None, history), UndoStack(None, False, False, depth, stack)
del history, stack
"""


def test_freeing_the_longest_run_that_a_record_can_hold_does_not_crash():
    assert subprocess.run([sys.executable, "-c", _FREE_LONG_LISTS], check=False).returncode == 0
