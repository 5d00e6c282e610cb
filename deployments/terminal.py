"""What the command line shows. Names and messages are printed as text, never as markup."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)
from rich.table import Column, Table

PIPE_WIDTH, ROOMY_WIDTH = 160, 120

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)
if not out.is_terminal:
    out.width = PIPE_WIDTH


def say(text: str) -> None:
    """Print a line unwrapped, so that a path in it can be copied."""
    out.print(text, soft_wrap=True)


def complain(text: str) -> None:
    err.print(text, style="red", soft_wrap=True)


def show_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    # On a narrow terminal, headings break between words, so that no word or figure has to.
    narrow = out.width < ROOMY_WIDTH
    names = (name.replace(" ", "\n").replace("-", "-\n") if narrow else name for name in header)
    columns = (Column(name, overflow="fold") for name in names)
    padding = (0, 0 if narrow else 1)
    table = Table(
        *columns, box=box.SIMPLE_HEAD, padding=padding, collapse_padding=True, pad_edge=False
    )
    for row in rows:
        table.add_row(*row)
    out.print(table)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, str, float], None]]:
    """Yield a function that moves a job's bar. Without a terminal, it logs each job's end."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bars: dict[str, TaskID] = {}
    with Progress(
        *columns, TimeElapsedColumn(), console=err, transient=True, disable=not err.is_terminal
    ) as progress:
        whole = progress.add_task("Starting", total=None)

        def move(dataset: str, job: str, done: float) -> None:
            name = f"{dataset} × {job}"
            if name not in bars:
                progress.update(whole, description="Working")
                bars[name] = progress.add_task(name, total=1)
            progress.update(bars[name], completed=done, visible=done < 1)
            if done == 1:
                err.print(f"finished {name}", style="dim", soft_wrap=True)

        yield move
