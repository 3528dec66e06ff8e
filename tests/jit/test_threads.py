"""Work that is shared among threads."""

import threading

import pytest

from permsearch import jit
from permsearch.jit.threads import in_threads, run_in_threads


def test_results_keep_their_order_even_if_no_thread_can_start(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    assert run_in_threads(4, str, range(50)) == [str(n) for n in range(50)]
    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert run_in_threads(4, str, range(50)) == [str(n) for n in range(50)]


@pytest.mark.parametrize("in_caller", [True, False])
def test_a_fault_in_any_thread_reaches_the_caller(in_caller):
    caller, both = threading.current_thread(), threading.Barrier(2)

    def work(_):
        both.wait(30)
        if (threading.current_thread() is caller) == in_caller:
            raise KeyError

    with pytest.raises(KeyError):
        in_threads(work, range(2), 2)


def test_after_ctrl_c_no_helper_begins_to_compile():
    caller, both, compiled = threading.current_thread(), threading.Barrier(2), []

    def work(_):
        both.wait(30)
        if threading.current_thread() is caller:
            raise KeyboardInterrupt
        jit.leave_to_caller(lambda: False)
        compiled.append(True)

    with pytest.raises(KeyboardInterrupt):
        in_threads(work, range(2), 2)
    assert not compiled
