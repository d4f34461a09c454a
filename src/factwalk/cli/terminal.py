"""Standard error: messages and the progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from factwalk.core.escaping import for_terminal


def say(message: str) -> None:
    """One line, whatever it quotes."""
    print("factwalk:", for_terminal(message.replace("\n", " ")), file=sys.stderr, flush=True)


@contextmanager
def progress(unit: str, expected: int = 0) -> Iterator[Callable[[int], None]]:
    """On a terminal, a bar. Gives the function to tell how many are done."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = "Reading", BarColumn(), MofNCompleteColumn(), unit, TimeRemainingColumn()
    # What is printed to the same terminal goes above the bar. What goes to a file or a pipe must be left alone.
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("", total=expected or None)
        yield lambda done: bar.update(task, completed=done)
