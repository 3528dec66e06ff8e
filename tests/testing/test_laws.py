import json
import os
import subprocess
import sys
import time
from itertools import count, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import permsearch
from permsearch import InputError, Strategy, Verdict
from permsearch.cli import main
from permsearch.ranking import CantorRanker, MyrvoldRuskeyRanker
from permsearch.search.bfs import Bfs
from permsearch.testing import LAWS, LawError, check, findings, law_tests, puzzles
from tests.testing.toys import SIZE, Endless, Ladder, Places, Step

ON_REQUEST = ("keys-keep-distances", "ranks-are-valid", "ranks-match-reference")
QUICK = {"examples": 10, "max_states": 300}


def changed(base, *arguments, **members):
    """An instance of `base` with some members replaced."""
    return type("Broken", (base,), members)(*arguments)


def with_up(**members):
    return changed(Ladder, moves=(changed(Step, "up", 2, **members), Step("down", -2)))


class Mutable(list):
    def __hash__(self):
        return hash(tuple(self))


def in_place(move, state):
    state[0] += move.amount
    return state


class Unequal(tuple):
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__


class Detour(Strategy):
    def search(self, puzzle, start, context):
        moves = Bfs().search(puzzle, start, context).moves
        return context.solved(["down", "up"] * (len(moves) > 2) + list(moves))


class Lazy(Strategy):
    def search(self, puzzle, start, context):
        return context.solved(["down"])


class Defeatist(Strategy):
    def search(self, puzzle, start, context):
        return context.unsolvable()


# The law that must fail, the plugin, the options, and the simplest counterexample.
BROKEN = [
    (
        "moves-have-names",
        changed(Ladder, moves=[Step("go", 2), Step("go", -2)]),
        {},
        "2 moves are named go",
    ),
    ("moves-have-names", changed(Ladder, moves=[Step("go up", 2)]), {}, "'go up'"),
    ("examples-parse", changed(Ladder, examples=["99"]), {}, "'99' is refused"),
    (
        "moves-do-not-mutate",
        changed(
            Ladder,
            goals=[Mutable([0])],
            examples=[],
            moves=[changed(Step, "up", 2, apply=in_place)],
        ),
        {},
        "apply of up changed 0 to 2",
    ),
    ("states-are-values", with_up(apply=lambda _, state: [state[0]]), {}, "[0] cannot be hashed"),
    ("states-are-values", with_up(apply=lambda _, state: Unequal(state)), {}, "are not equal"),
    (
        "keys-keep-distances",
        changed(Ladder, key=lambda _, state: min(state[0], 16)),
        {},
        "16 and 17 have the same key, but the first is solved in 8 moves, and the second has no",
    ),
    (
        "ranks-are-inverse",
        changed(Ladder, ranker=changed(Places, rank=lambda _, state: min(state[0], 16))),
        {},
        "unrank(17) is 17, of rank 16",
    ),
    (
        "ranks-cover-states",
        changed(Ladder, ranker=changed(Places, size=SIZE - 1)),
        {},
        "19 has rank 19, not in range(19)",
    ),
    ("ranks-are-valid", Ladder(), {"valid": lambda state: state != (7,)}, "unrank(7) is 7"),
    (
        "ranks-match-reference",
        Ladder(),
        {"reference": [(n ^ 1,) for n in range(SIZE)]},
        "rank 0 is 0",
    ),
    (
        "parse-reverses-format",
        changed(Ladder, parse=lambda _, text: (int(text[0]),)),
        {},
        "(10,) is written '10', which is read as (1,)",
    ),
    ("predecessors-match-apply", with_up(predecessors=lambda *_: []), {}, "takes 0 to 2"),
    (
        "predecessors-match-apply",
        with_up(predecessors=lambda _, state: ((n,) for n in count(state[0] - 2))),
        {},
        "lists -1 as a predecessor of 0, but it gives 1",
    ),
    ("goals-match-is-goal", changed(Ladder, is_goal=lambda _, s: s[0] in (0, 8)), {}, "accepts 8"),
    ("goals-match-is-goal", changed(Ladder, goals=()), {}, "no `goals`"),
    (
        "heuristic-is-admissible",
        changed(Ladder, heuristic=lambda _, state: state[0] // 2 + (state[0] > 10)),
        {},
        "of 12 is 7, but it is solved in 6 moves",
    ),
    (
        "heuristic-is-admissible",
        changed(Ladder, heuristic=lambda _, s: 0 // (s[0] - 4)),
        {},
        "at 4: Zero",
    ),
    (
        "heuristic-is-admissible",
        changed(Endless, heuristic=lambda _, n: -n % 10),
        {},
        "solved in 1 move",
    ),
    (
        "solvability-is-true",
        changed(Ladder, solvability=lambda *_: Verdict(True)),
        {},
        "3 is called solvable",
    ),
    (
        "solvability-is-true",
        changed(Ladder, solvability=lambda _, state: Verdict(state[0] in (0, 2))),
        {},
        "4 is called unsolvable",
    ),
    ("count-is-exact", changed(Ladder, count=lambda _: SIZE), {}, "count is 20, but 10 states"),
    ("count-is-exact", changed(Ladder, random_state=lambda *_: (5,)), {}, "gave 5"),
    (
        "strategies-agree",
        Ladder(),
        {"strategies": [Detour()]},
        "needs 5 moves, but it is solved in 3",
    ),
    ("strategies-agree", Ladder(), {"strategies": ["bfs", Lazy()]}, "lazy gave a wrong solution"),
    ("strategies-agree", Ladder(), {"strategies": [Defeatist()]}, "says that 2 is unsolvable"),
]

test_a_lawful_puzzle = law_tests(Ladder(), reference=[(n,) for n in range(SIZE)], **QUICK)


@pytest.mark.parametrize(
    ("law", "puzzle", "options", "example"), BROKEN, ids=[row[0] for row in BROKEN]
)
def test_a_broken_plugin_fails_its_law_and_no_other(law, puzzle, options, example):
    with pytest.raises(LawError) as caught:
        check(puzzle, **QUICK, **options)
    (line,) = str(caught.value).splitlines()
    assert line.startswith(f"{law} failed: ") and example in line


def test_every_law_has_a_broken_plugin():
    assert {row[0] for row in BROKEN} == set(LAWS)


def test_skips_say_why():
    found = {each.law: each for each in check(Endless(), **QUICK)}
    assert str(found["ranks-are-inverse"]) == "ranks-are-inverse skipped: the puzzle has no ranker"
    assert found["predecessors-match-apply"].detail == "no move defines `predecessors`"
    assert found["strategies-agree"].status == "passed"
    assert "not run: bidirectional" in found["strategies-agree"].detail
    *_, last = findings(changed(Ladder, examples=["99"]))
    assert last.detail == "it relies on examples-parse, which failed"


def test_a_law_that_was_tried_on_nothing_has_not_passed():
    passed = [each.law for each in check(changed(Endless, examples=())) if each.status == "passed"]
    assert passed == ["moves-have-names"]


def test_slow_code_is_cut_short():
    slow = changed(Endless, format=lambda _, state: time.sleep(0.005) or str(state))
    started = time.monotonic()
    found = {each.law: each for each in check(slow, seconds=0.2, strategies=["bfs"])}
    assert "time limit" in found["parse-reverses-format"].detail
    assert time.monotonic() - started < 10


def test_a_counterexample_out_of_reach_of_brute_force_is_shrunk():
    huge = changed(Places, size=10**30, rank=lambda _, s: s[0] + (10**6 <= s[0] < 9 * 10**29))
    with pytest.raises(LawError, match=r"unrank\(1000000\) is \(1000000,\), of rank 1000001"):
        check(huge)


def test_a_seed_repeats_a_run():
    def tried(seed):
        seen = []
        check(
            changed(Places, size=10**9, unrank=lambda _, n: seen.append(n) or (n,)),
            seed=seed,
            **QUICK,
        )
        return seen

    assert tried(1) == tried(1) != tried(2)


@pytest.mark.parametrize(
    "outside",
    [
        {"states": [(n,) for n in range(SIZE)]},
        {"states": st.tuples(st.integers(0, SIZE - 1))},
        {"reference": Places()},
        {"reference": [(n,) for n in range(SIZE)]},
    ],
)
def test_a_bare_ranker_that_is_too_small(outside):
    assert {each.status for each in check(Places(), **outside)} == {"passed"}
    with pytest.raises(LawError, match=r"ranks-cover-states failed: \(19,\) has rank 19"):
        check(changed(Places, size=SIZE - 1), **outside)


def test_a_bare_ranker_alone_says_what_it_cannot_see():
    inverse, cover = check(CantorRanker(4))
    assert inverse.detail == "24 cases; every rank"
    assert cover.status == "skipped" and "too small" in cover.detail


def test_a_reference_fixes_the_order_and_states_do_not():
    ordered = list(permutations(range(4)))
    check(CantorRanker(4), reference=ordered)
    check(MyrvoldRuskeyRanker(4), states=ordered)
    with pytest.raises(LawError, match="ranks-match-reference"):
        check(MyrvoldRuskeyRanker(4), reference=ordered)


@pytest.mark.parametrize(
    ("subject", "options"),
    [
        (42, {}),
        (Ladder(), {"sead": 1}),
        (Ladder(), {"examples": 0}),
        (Ladder(), {"strategies": ["bsf"]}),
        (Ladder(), {"states": ["99"]}),
        (Ladder(), {"reference": iter([])}),
    ],
)
def test_a_mistake_in_the_call_is_not_blamed_on_the_puzzle(subject, options):
    with pytest.raises(InputError):
        findings(subject, **options)


def test_checking_stores_no_table(cache):
    check(changed(Ladder, version="1"), strategies=["table"], **QUICK)
    assert list(cache.iterdir()) == []
    assert os.environ["PERMSEARCH_CACHE"] == str(cache)


def test_the_laws_raise_no_false_alarm():
    drawn = []
    settings(max_examples=15)(given(puzzles(max_states=200))(lambda puzzle: drawn.append(puzzle)))()
    for puzzle in drawn:
        assert "failed" not in {each.status for each in findings(puzzle, examples=3)}, (
            puzzle.description
        )


def test_the_command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["check", "lrx:4", "--seed", "7", "--examples", "5", "--json"]) == 0
    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [record["law"] for record in records] == [law for law in LAWS if law not in ON_REQUEST]
    assert {record["seed"] for record in records} == {7}


def test_the_command_fails_with_the_law(capsys, monkeypatch):
    monkeypatch.setattr("permsearch.api.load", lambda *_, **__: changed(Ladder, count=lambda _: 3))
    assert main(["check", "ladder", "--seed", "7", "--examples", "5"]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert lines[-3].split()[:5] == ["FAIL", "count-is-exact", "count", "is", "3,"]
    assert lines[-1] == "ladder: 11 passed, 1 failed, 1 skipped (--seed 7)"


def test_a_missing_extra_is_one_line():
    script = (
        "import sys; sys.modules['hypothesis'] = None; from permsearch.cli import main;"
        "sys.exit(main(['check', 'lrx:4']))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "[testing]" in line


def test_every_instance_of_one_strategy_is_tried():
    class Either(Strategy):
        def __init__(self, inner):
            self.inner = inner

        def search(self, puzzle, start, context):
            return self.inner.search(puzzle, start, context)

    with pytest.raises(LawError, match="Either says that"):
        check(Ladder(), strategies=[Either(Defeatist()), Either(Bfs())], **QUICK)


def test_every_subject_gets_the_states_of_an_iterator():
    test = law_tests(CantorRanker(3), CantorRanker(3), states=iter([(0, 1, 2, 3)]))
    for subject in range(2):
        with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as outcome:
            test(subject, "ranks-cover-states")
        assert outcome.type is pytest.fail.Exception


class Stairs(permsearch.Puzzle):
    """Climb to step 12 by one step or, at a cost of 3, by two. Only its methods name the moves."""

    moves, goals, examples = (), (12,), ("0",)
    parse, format = staticmethod(int), staticmethod(str)

    def successors(self, state):
        return [(f"+{n}", state + n) for n in (1, 2) if state + n <= 12]

    def predecessors(self, state):
        return [(f"+{n}", state - n) for n in (1, 2) if state - n >= 0]

    def move_cost(self, state, name):
        return {"+1": 1, "+2": 3}[name]

    def heuristic(self, state):
        return 12 - state


def test_the_laws_go_by_a_puzzles_own_successors_predecessors_and_costs():
    class Forgetful(Stairs):
        def predecessors(self, state):
            return super().predecessors(state)[:1]

    passed = {each.law for each in check(Stairs(), examples=10) if each.status == "passed"}
    assert {"predecessors-match-apply", "heuristic-is-admissible", "strategies-agree"} <= passed
    with pytest.raises(LawError, match=r"by move \+2, but the predecessors of that leave it out"):
        check(Forgetful(), examples=10)


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"examples": "3"}, "a whole number, not '3'"),
        ({"seconds": None}, "a number, not None"),
        ({"seed": "x"}, "seed must be"),
        ({"states": 5}, "states must be a list"),
        ({"states": "1324506"}, "states must be a list"),
        ({"strategies": 5}, "5 is not a strategy"),
    ],
)
def test_an_option_of_the_wrong_type_is_named(options, fault):
    with pytest.raises(permsearch.InputError, match=fault):
        check("diamond", **options)
