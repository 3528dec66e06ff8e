"""A sub-search stops at its own budget, and its work counts for the query."""

from threading import Lock

import pytest

from permsearch import Context, InputError, LimitError, Limits


def work(context, nodes):
    for _ in range(nodes):
        context.expand(1)
        context.check()


def test_a_budget_ends_its_own_stage_and_no_other():
    context, ended = Context(), []
    with context.stage(nodes=25) as outer:
        with outer.stage(nodes=9) as inner:
            work(inner, 100)
        ended.append(outer.generated)
        with outer.stage() as inner:
            work(inner, 100)
        ended.append("too late")
    assert (ended, context.generated, context.expanded) == ([10], 26, 26)


@pytest.mark.parametrize(("probe", "bound"), [(False, 7), (True, 0)])
def test_only_a_probe_keeps_its_bound_to_itself(probe, bound):
    context = Context()
    with context.stage(probe=probe) as stage:
        stage.reach(7)
    assert context.lower_bound == bound


def test_a_stage_cannot_lift_the_time_limit():
    with pytest.raises(LimitError), Context(Limits(time=1e-6)).stage(limits=Limits()) as stage:
        work(stage, 1_000)


def test_the_wait_for_a_lock_ends_at_the_time_limit():
    with (lock := Lock()), pytest.raises(LimitError), Context(Limits(time=0.01)).holding(lock):
        pass


def test_progress_that_cannot_be_called_is_refused():
    with pytest.raises(InputError, match="progress must be a function"):
        Context(progress=3)
