"""Progress on stderr: a live bar on a terminal, and otherwise a rare line."""

from __future__ import annotations

import sys
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

from permsearch.cli import output
from permsearch.drawing.wording import printable

if TYPE_CHECKING:
    import rich.progress

    from permsearch.model.context import Progress

_BAR_AFTER = 0.5  # seconds of one piece of work; quick answers never load Rich
_LINE_EVERY = 10.0  # seconds; often enough to show life, without flooding a log


def describe(progress: Progress) -> str:
    """The task, the depth, the work done and its rate."""
    parts = [progress.message]
    if progress.depth is not None:
        parts.append(f"depth {progress.depth}")
    parts.append(f"{progress.done:,}" + (f" of {progress.total:,}" if progress.total else ""))
    if progress.seconds > 0:
        parts.append(f"{progress.done / progress.seconds:,.0f}/s")
    return ", ".join([*parts, f"{progress.seconds:.0f} s"])


class Reporter:
    """The `progress` callback of every command."""

    def __init__(self) -> None:
        self._live = output.is_live(sys.stderr)
        self._last_line = monotonic()
        self._bar: rich.progress.Progress | None = None

    def __call__(self, progress: Progress) -> None:
        with suppress(OSError):  # the work goes on when nobody is watching
            if progress.notice:
                output.say(progress.message)
            elif self._live:
                if progress.seconds >= _BAR_AFTER:
                    self._draw(progress)
            elif monotonic() - self._last_line >= _LINE_EVERY:
                self._last_line = monotonic()
                output.say(describe(progress))

    def _draw(self, progress: Progress) -> None:
        bar = self._bar or self._open()
        task = bar.tasks[0]
        task.total = progress.total  # `update` cannot set it back to unknown
        text = printable(describe(progress))
        bar.update(task.id, description=text, completed=progress.done, refresh=True)

    def _open(self) -> rich.progress.Progress:
        from rich import progress
        from rich.console import Console

        self._bar = bar = progress.Progress(
            *([progress.BarColumn(bar_width=16)] if output.has_unicode() else []),
            progress.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        bar.add_task("", total=None)
        output.overlays.append(self._close)
        bar.start()
        return bar

    def _close(self) -> None:
        bar, self._bar = self._bar, None
        if bar:
            bar.stop()
