"""Progress bars, on standard error and only where that is a terminal."""

from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


@contextmanager
def progress_bar(stage: str, transient: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the amount done and the total. A `transient` bar vanishes."""
    console = Console(stderr=True)
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=transient,
        disable=not console.is_terminal,
        redirect_stdout=False,
    ) as shown:
        bar = shown.add_task(stage, total=0)
        yield lambda done, total: shown.update(bar, completed=done, total=total)


def with_progress(stage: str, items: Collection[str]) -> Generator[str]:
    with progress_bar(stage) as advance:
        for done, item in enumerate(items, 1):
            yield item
            advance(done, len(items))
