"""Progress bars, on standard error and only where that is a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TaskID


@contextmanager
def progress_bars(transient: bool = False) -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function that takes the name of a stage, how much of it is done, and its size.

    `transient` bars are cleared at the end.
    """
    console = Console(stderr=True)
    bars: dict[str, TaskID] = {}
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=transient,
        disable=not console.is_terminal,
        redirect_stdout=False,
    ) as shown:

        def advance(stage: str, done: int, total: int) -> None:
            if stage not in bars:
                bars[stage] = shown.add_task(stage)
            shown.update(bars[stage], completed=done, total=total)

        yield advance
