"""The command line: arguments in, text out.

Read `app.py` first, then `solve.py`.
"""

import gc
import io
import os
import sys
from collections.abc import Sequence

INTERRUPTED = 130  # the shell's status for Ctrl-C: 128 plus the number of SIGINT


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. Without `arguments`, own the whole process."""
    try:
        if arguments is None:
            return _own_process()
        from permsearch.cli.app import run

        return run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED


def _own_process() -> int:
    """Run the command with settings of the whole process, which the library may never change."""
    # No search uses BLAS, whose threads would spin while NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and searches make many objects and few cycles, so collect rarely.
    gc.set_threshold(200_000, 20, 20)
    from permsearch.cli.app import run

    _prepare()
    try:
        return run(sys.argv[1:])
    finally:
        _finish()


def _prepare() -> None:
    """Make any text printable, any integer too, and Ctrl-C impossible to miss."""
    sys.set_int_max_str_digits(0)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the shell
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.unraisablehook = _unraisable


def _unraisable(details: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a finaliser or a compiler's callback. Send it again."""
    if not isinstance(details.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(details)
        return
    from _thread import interrupt_main
    from threading import Timer

    timer = Timer(0.02, interrupt_main)
    timer.daemon = True
    timer.start()


def _finish() -> None:
    """Leave nothing for the interpreter to complain of, or to spend time on, as it exits."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # exit handlers still run, but no last collection walks every module
