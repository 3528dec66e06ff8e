"""The command line: arguments in, text out.

Read `app.py` first, then `solve.py`.
"""

import gc
import os
import sys
from collections.abc import Sequence

INTERRUPTED = 130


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
    # No search uses BLAS, whose threads would spin while NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and searches make many objects and few cycles, so collect rarely.
    gc.set_threshold(200_000, 20, 20)
    from permsearch.cli import process
    from permsearch.cli.app import run

    process.prepare()
    try:
        return run(sys.argv[1:])
    finally:
        process.finish()
