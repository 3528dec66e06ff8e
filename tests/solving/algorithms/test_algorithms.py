"""`algorithms`, against replays and a search of whole groups."""

import json
from collections import Counter
from itertools import count

import pytest
from hypothesis import given, settings

import permsearch
from permsearch import Context, InputError, LimitError, Limits, Orbit, PermutationPuzzle, load
from permsearch.cli.app import run
from permsearch.solving.algorithms.brackets import Brackets
from permsearch.testing import puzzles
from tests.oracles import Jugs


def dials(metric="powers", **options):
    moves = {"T": "(0:1 1 2)", "S": "(2:2 3)"}
    orbits = [Orbit("DIALS", 4, 3)]
    return PermutationPuzzle.from_cycles(moves, "a b c d", orbits=orbits, metric=metric, **options)


def cycle_type(puzzle, state):
    """The length and net twist of each cycle of distinct pieces, up to inversion."""
    now, homes = puzzle.contents(state), [label for label, _ in puzzle.contents(puzzle.home)]
    left, found = dict(enumerate(now)), []
    while left:
        slot, length, twist = min(left), 0, 0
        while slot in left:
            label, more = left.pop(slot)
            slot, length, twist = homes.index(label), length + 1, twist + more
        modulus = puzzle.pieces.slot_moduli[slot]
        found += [(length, twist % modulus, -twist % modulus)] * (length > 1 or twist % modulus > 0)
    return min(tuple(sorted((cycle[0], cycle[way]) for cycle in found)) for way in (1, 2))


def cheapest_by_type(puzzle, most):
    """By trying every state. A blank must be back at home."""
    costs, queue = {puzzle.home: 0}, [puzzle.home]
    for state in queue:
        for move in puzzle.moves:
            child, cost = move.apply(state), costs[state] + move.cost
            if child is not None and cost < costs.get(child, 10**9):
                costs[child] = cost
                queue.append(child)
    guarded, best = any(case.guard for case in puzzle.cases), {}
    for state in sorted(costs, key=costs.get)[1:]:
        kind = cycle_type(puzzle, state)
        closed = not guarded or state.index(0) == puzzle.home.index(0)
        if closed and sum(length for length, _ in kind) <= most:
            best.setdefault(kind, costs[state])
    return best


def check_replays(puzzle, found):
    """The moves, the brackets and the cycles all do the same."""
    for each in found:
        state = puzzle._trail(puzzle.home, each.moves)[-1]
        assert puzzle.play(each.notation) == state
        home = puzzle.pieces.write(puzzle.home, moduli=True)
        options = {"orbits": puzzle.pieces.orbits, "metric": "one-way"}
        assert PermutationPuzzle.from_cycles({"A": each.cycles}, home, **options).play("A") == state


@pytest.mark.parametrize(
    "puzzle",
    [
        *map(load, ["pancake:6", "lrx:6", "sliding:2x3", "burnt-pancake:4"]),
        *map(dials, ["powers", "quarter", "one-way"]),
        dials(costs={"T": 5}),
    ],
    ids=repr,
)
def test_a_small_group_gives_the_cheapest_of_every_kind(puzzle):
    found = permsearch.algorithms(puzzle)
    check_replays(puzzle, found)
    kinds = [cycle_type(puzzle, puzzle.play(each.moves)) for each in found]
    assert dict(zip(kinds, (a.cost for a in found), strict=True)) == cheapest_by_type(puzzle, 4)
    assert [each.pieces for each in found] == [sum(n for n, _ in kind) for kind in kinds]
    assert len({each.effect for each in found}) == len(found) == len(set(kinds))


def test_a_twist_has_the_same_sign_in_words_and_in_cycles():
    one = next(each for each in permsearch.algorithms(dials()) if each.pieces == 1)
    assert (one.effect, one.cycles[2:]) in {("twist +1", ":1)"), ("twist -1", ":2)")}


@settings(max_examples=settings().max_examples // 2)
@given(puzzles(max_states=500))
def test_any_puzzle_s_algorithms_replay(puzzle):
    """Without guards, each move that changes the home state is a candidate, so some are found."""
    guarded = any(case.guard for case in puzzle.cases)
    try:
        found = permsearch.algorithms(puzzle)
    except InputError as error:
        assert "permute pieces" in str(error)
        assert guarded or puzzle.pieces.variables
    else:
        check_replays(puzzle, found)
        assert found or guarded or all(puzzle.play([m.name]) == puzzle.home for m in puzzle.moves)


@pytest.mark.slow
def test_the_cube_s_three_cycles_are_the_known_shortest():
    """8 for corners, as in Singmaster's commutators; 6 for edges, as M' U2 M U2 in face turns."""
    cube = load("cube3")
    found = permsearch.algorithms(cube, pieces=3)
    check_replays(cube, found)
    lengths = {each.effect: each.length for each in found}
    assert (lengths["CORNERS: 3-cycle"], lengths["EDGES: 3-cycle"]) == (8, 6)
    assert Counter(each.pieces for each in found) == {2: 2, 3: 3}
    assert next(each for each in found if each.effect == "CORNERS: 3-cycle").notation[0] == "["


def test_stickers_are_gathered_into_pieces():
    moves = {"A": "(0 1 2)(4 5 6)", "B": "(2 3)(6 7)"}
    puzzle = PermutationPuzzle.from_cycles(moves, list("abcdefgh"), metric="quarter")
    first = permsearch.algorithms(puzzle)[0]
    assert (first.pieces, first.effect, first.cycles) == (2, "swap", "(2 3) (6 7)")


def test_the_default_allows_as_few_pieces_as_any_sequence_disturbs():
    ring = PermutationPuzzle.from_cycles(
        {"A": "(0 1 2 3 4)", "B": "(1 2 4 3)"}, "a b c d e", metric="quarter"
    )
    assert {each.pieces for each in permsearch.algorithms(ring)} == {4}
    moves = {"A": "(0 1 2 3 4 5 6)", "B": "(1 2 4)(3 6 5)"}
    ring = PermutationPuzzle.from_cycles(moves, list("abcdefg"), metric="quarter")
    assert [each.effect for each in permsearch.algorithms(ring)] == ["2 3-cycles"]
    assert permsearch.algorithms(ring, pieces=5) == []


def test_limits(monkeypatch):
    stack = load("pancake:6")
    assert {each.length for each in permsearch.algorithms(stack, limits=Limits(depth=1))} == {1}
    one, two = (permsearch.algorithms(stack, limits=Limits(threads=n)) for n in (1, 2))
    assert one == two
    with pytest.raises(LimitError, match="time limit"):
        permsearch.algorithms(load("cube3"), limits=Limits(time=1e-6))
    looks = count()  # a clock that ticks at each look
    monkeypatch.setattr(Context, "seconds", property(lambda _: next(looks)))
    assert permsearch.algorithms(stack, limits=Limits(time=100))[0].effect == "swap"
    assert next(looks) > 100


def test_the_time_limit_stops_the_proof_of_the_group_s_order(monkeypatch):
    """The time is up as soon as the proof reports."""
    tasks = []
    monkeypatch.setattr("permsearch.model.context._REPORT_EVERY", 0)
    monkeypatch.setattr("permsearch.groups.budgets.MOMENT", 1)
    monkeypatch.setattr(
        Context, "seconds", property(lambda _: 3 * ("finding the group's order" in tasks))
    )

    def note(progress):
        assert progress.message != "looking for algorithms"
        tasks.append(progress.message)

    with pytest.raises(LimitError, match="time limit"):
        permsearch.algorithms(load("cube2"), limits=Limits(time=2), progress=note)
    assert tasks[-1] == "finding the group's order"


def test_what_has_no_pieces_is_refused():
    with pytest.raises(InputError, match="written by hand"):
        permsearch.algorithms(Jugs())
    with pytest.raises(InputError, match="permute pieces"):
        permsearch.algorithms(load("hanoi:3"))
    with pytest.raises(InputError, match="at least 1"):
        permsearch.algorithms(load("lrx:5"), pieces=0)


@pytest.mark.parametrize(
    ("moves", "written"),
    [
        ("R U R' U'", "[R, U]"),
        ("R U R' D R U' R' D'", "[R U R', D]"),
        ("F R U R' U' F'", "[F: [R, U]]"),
        ("R' F R' B2 R F' R' B2 R2", "[R': [F, R' B2 R]]"),
        ("R U R' U' R U R' U' R U R' U'", "[R, U]3"),
        ("R2 U2 R2 U2 R2 U2", "(R2 U2)3"),
        ("R U F D F' U' R'", "[R U F: D]"),
        ("R U R' U R U2 R'", "[R: [U R', U]]"),
        ("R U F L D", "R U F L D"),
    ],
)
def test_brackets(moves, written):
    cube = load("cube3")
    assert Brackets(cube).write(moves.split()).text == written
    assert cube.play(written) == cube.play(moves)


def test_the_command(capsys):
    assert run(["algorithms", "pancake:5", "--pieces", "2"]) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[:3] == ["2", "1", "swap"]
    assert run(["algorithms", "pancake:5", "--json", "--wrong", "2"]) == 0
    out, err = capsys.readouterr()
    assert {"moves", "length", "pieces", "cycles"} <= set(json.loads(out.splitlines()[0]))
    assert "the goal plays no part" in err
    assert run(["algorithms", "pancake:5", "--pieces", "1"]) == 4


def test_ctrl_c_prints_what_was_found(capsys, monkeypatch):
    def press_ctrl_c(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(
        "permsearch.solving.algorithms.search.AlgorithmSearch._combine", press_ctrl_c
    )
    assert run(["algorithms", "pancake:5", "--pieces", "2"]) == 130
    assert "swap" in capsys.readouterr().out
