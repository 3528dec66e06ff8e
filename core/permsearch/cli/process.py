"""Settings of the whole process, which only the program and never the library may change."""

import gc
import io
import os
import sys
from typing import Any


def prepare() -> None:
    """Make any text printable, any integer too, and Ctrl-C impossible to miss."""
    sys.set_int_max_str_digits(0)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the shell
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.unraisablehook = _unraisable


def _unraisable(details: Any) -> None:
    """Python drops a Ctrl-C that lands in a finaliser or a compiler's callback. Send it again."""
    if not isinstance(details.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(details)
        return
    from _thread import interrupt_main
    from threading import Timer

    timer = Timer(0.02, interrupt_main)
    timer.daemon = True
    timer.start()


def finish() -> None:
    """Leave nothing for the interpreter to complain of, or to spend time on, as it exits."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # exit handlers still run, but no last collection walks every module
