"""Guards on twists, "not", and moves that set a value, against searches that know none of them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import permsearch
from permsearch import InputError, Limits, Orbit, PermutationPuzzle, load
from permsearch.permutation.conditions import twist_tested
from permsearch.testing import puzzles
from tests.heuristics.test_heuristics import check_databases
from tests.oracles import counts_of, true_distances
from tests.testing.brute import distances

RULES = puzzles(max_states=1_500, without=["sliding"]).filter(twist_tested)


def towers(discs, pegs):
    """Hanoi's states at each distance, by a search over stacks of discs."""
    level = {((),) * (pegs - 1) + (tuple(range(discs)),)}
    seen, counts = set(level), []
    while level:
        counts.append(len(level))
        found = set()
        for stacks in level:
            for old, (top, *rest) in ((n, stack) for n, stack in enumerate(stacks) if stack):
                for new, stack in enumerate(stacks):
                    if not stack or top < stack[0]:
                        after = dict(enumerate(stacks)) | {old: tuple(rest), new: (top, *stack)}
                        found.add(tuple(after.values()))
        level = found - seen
        seen |= level
    return counts


@pytest.mark.parametrize(
    ("discs", "pegs", "engine"),
    [
        (4, 4, "python"),
        (1, 3, "compiled"),
        (8, 3, "compiled"),
        (7, 4, "compiled"),
        (6, 5, "compiled"),
    ],
)
def test_hanoi_is_counted(discs, pegs, engine):
    census = permsearch.census(load(f"hanoi:{discs},pegs={pegs}"), engine=engine)
    assert list(census.counts) == towers(discs, pegs)


def test_twelve_discs_on_four_pegs_take_the_frame_stewart_number():
    result = permsearch.solve(load("hanoi:12,pegs=4"), "A" * 12)
    assert (result.length, result.optimal) == (81, True)


def test_lights_out():
    lights = load("lights-out:5x5")
    counts = tuple(permsearch.census(lights).counts)
    assert (lights.count(), sum(counts), counts[15:]) == (2**23, 2**23, (7_350,))
    verdict = lights.solvability(lights.parse("1" + "0" * 24))
    assert verdict.solvable is False and "cannot take the goal's value" in verdict.reason


@pytest.mark.slow
def test_the_triangle_of_fifteen_pegs():
    pegs = load("peg-solitaire:5")
    assert sum(1 for _ in permsearch.solutions(pegs, pegs.home)) == 29_760


def test_solvability_is_unknown_where_a_guard_decides():
    moves = {"open": "0:=b if 0=a and 1=b", "key": "1:=b if 1=a and 0=b"}
    locked = PermutationPuzzle.from_rules(moves, "b b", values="a b", metric="one-way")
    assert locked.solvability(locked.parse("a a")).solvable is None and locked.count() is None
    assert permsearch.solve(locked, "a a").status == "unsolvable"
    assert permsearch.solve(locked, "a b").moves == ("open",)


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        ("(0 1) if 0=a:1", "a:1 b", "b a:1"),
        ("(0 1) if 0=a:1", "a:2 b", None),
        ("(0 1) if 0=a", "a:2 b", "b a:2"),
        ("(0 1) if 0!=a", "a:2 b", None),
        ("(0 1) if 0!=a:1", "a:2 b", "b a:2"),
        ("(0 1) if 1=?:2", "a b:2", "b:2 a"),
        ("(0 1) if 1!=?:0", "a:1 b", None),
        ("(0 1) 1:=2", "a:1 b:1", "b:1 a:2"),
        ("0:=0 if 0!=?:0", "b:2 a", "b a"),
    ],
)
def test_what_a_rule_means(rule, before, after):
    orbits = [Orbit("DIALS", 2, 3)]
    dials = PermutationPuzzle.from_cycles({"M": rule}, "a b", orbits=orbits, metric="one-way")
    children = [dials.format(child) for _, child in dials.successors(dials.parse(before))]
    assert children == ([after] if after else [])


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        ("0:=c", "no value 'c'"),
        ("0:=a 0:=b", "set twice"),
        ("2:=a", "no slot 2"),
        ("0=a", "write a rule like"),
        ("0:=a if not 1=a", "SLOT!=LABEL"),
        ("(0 1)", "outside its orbit"),
        ("0:=a 1:=a", "no inverse"),
    ],
)
def test_a_bad_rule_is_named(rule, fault):
    with pytest.raises(InputError, match=fault):
        PermutationPuzzle.from_rules({"M": rule}, "a a", values="a b", metric="quarter")


@given(RULES, st.sampled_from([None, 0, 2]))
def test_both_engines_count_and_tabulate_any_rules(puzzle, depth):
    truth = true_distances(puzzle)
    counts = counts_of(truth)[: None if depth is None else depth + 1]
    for engine in ("python", "compiled"):
        census = permsearch.census(puzzle, engine=engine, limits=Limits(depth=depth))
        assert list(census.counts) == counts
    table = permsearch.table(puzzle, engine="compiled")
    assert {state: table.distance(state) for state in truth} == truth


@pytest.mark.parametrize("budget", [40, 200, 700])
def test_a_pattern_database_forgets_some_variables(budget):
    hanoi = load("hanoi:6,pegs=4")
    truth = distances(hanoi.goals, hanoi)
    estimate = check_databases(hanoi, budget, {s: d for s, d in truth.items() if d < 7})
    bounds = {state: estimate(state) for state in truth}
    assert all(bounds[state] <= truth[state] for state in truth)
    assert 3 <= max(bounds.values()) < max(truth.values())


def test_guards_that_differ_only_in_a_twist_do_not_share_a_table():
    def distance(value):
        moves = {"set": f"0:=b if 0=a and 1={value}", "turn": "(1:1)"}
        puzzle = PermutationPuzzle.from_rules(moves, "b a", values="a b c", metric="one-way")
        return permsearch.table(puzzle).distance("a a")

    assert [distance("a"), distance("b")] == [1, 4]


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_two_moves_do_not_merge_into_one_whose_guard_fails(engine):
    moves = {"M": "0:=c (1:1) if 0=a", "N": "0:=b (1:1) if 0=c", "O": "(0:1) (1:2) if 0=b"}
    puzzle = PermutationPuzzle.from_rules(moves, "b c", values="a b c", metric="one-way")
    for canonical in (False, True):
        found = permsearch.solutions(puzzle, "a a", engine=engine, canonical=canonical)
        assert [result.moves for result in found] == [("M", "N")]


@pytest.mark.parametrize(
    "values",
    [lambda: iter(["on", "off"]), lambda: (iter(["on", "off"]) for _ in range(2))],
    ids=["shared", "for each slot"],
)
def test_values_may_come_from_generators(values):
    moves = {"A": "0:=off if 0=on", "B": "1:=on if 1=off"}
    switches = PermutationPuzzle.from_rules(moves, "off on", values=values(), metric="one-way")
    assert permsearch.solve(switches, "on off").length == 2
