"""Pattern databases that keep one block of each symmetry class prove what the whole ones do."""

import shutil
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import permsearch
from permsearch import Context, Limits
from permsearch.heuristics.patterns import choose_abstractions
from permsearch.heuristics.patterns.abstractions import Abstraction, Projection
from permsearch.heuristics.patterns.database import IMPOSSIBLE, PatternDatabase
from permsearch.tables.store import cache as store
from permsearch.tables.store.fingerprints import fingerprint
from tests.heuristics.test_heuristics import check_databases
from tests.oracles import true_distances
from tests.tables.reduced.test_reductions import crossed_puzzles, one_of_each_kind

USES_UP_ITS_BUDGET = permsearch.PermutationPuzzle.from_permutations(
    {"a": [1, 2, 0, 4, 3], "b": [2, 0, 1, 4, 3]},
    ["? 1:? 2:? ? 1:2", "0:? ? 2:? 0:1 ?"],
    twists={"a": [1, 2, 0, 3, 0], "b": [0, 3, 2, 0, 1]},
    orbits=[permsearch.Orbit("A", 3, 4), permsearch.Orbit("B", 2, 4)],
    home="0:? 1:? 2:? 0:1 1:2",
    metric="one-way",
)
FEWER = settings(max_examples=settings().max_examples // 3)
CORNERS = "cube3:pieces=corners"
SCRAMBLE = "R U2 F' L D B2 R' U"


@pytest.fixture
def small_tables_too(monkeypatch):
    monkeypatch.setattr(choose_abstractions, "_LEAST_REDUCED", 0)


def kinds():
    return {stored.kind for stored in store.listing(verify=True) if not stored.fault}


@FEWER
@given(crossed_puzzles(max_states=700), st.data())
def test_every_kind_of_block_is_looked_up_at_its_true_distance(puzzle, data):
    moduli = puzzle.pieces.moduli
    classes = {(o, n): (1 + n, m) for o, own in enumerate(moduli) for n, m in enumerate(own)}
    whole = Abstraction.of(puzzle, classes, 8)._replace(reduced=True)
    projection, truth = Projection(puzzle, whole), true_distances(puzzle)
    options = [each for each in one_of_each_kind(projection.puzzle) if len(each.views) > 1]
    assume(options)
    store.clear()
    forced = [data.draw(st.sampled_from(options))]
    with (
        patch("permsearch.heuristics.patterns.abstractions.reductions", lambda *_: forced),
        patch.object(choose_abstractions, "choose", lambda *_: [whole]),
    ):
        check_databases(puzzle, 1 << 20, truth)
        database = PatternDatabase(puzzle, whole, Context())
    indices = {state: database.digits.index(projection.relabelling(state)) for state in truth}
    held = [state for state in truth if indices[state] is not None]
    bounds = database.bounds_at(np.array([indices[state] for state in held])).tolist()
    found = {state: bound for state, bound in zip(held, bounds, strict=True) if bound < IMPOSSIBLE}
    assert found == {state: depth for state, depth in truth.items() if depth is not None}


@FEWER
@given(crossed_puzzles(max_states=2_000), st.floats(0.3, 1))
@example(USES_UP_ITS_BUDGET, 0.625)
def test_whatever_is_chosen_is_admissible_and_finds_the_shortest(puzzle, share):
    """Every table that can be reduced is, whatever its classes take."""
    truth = true_distances(puzzle)
    store.clear()
    with (
        patch.object(choose_abstractions, "_LEAST_REDUCED", 0),
        patch("permsearch.tables.reduced.choose_reduction.Reduction.look_up_bytes", -8),
        patch(
            "permsearch.tables.reduced.choose_reduction.Reduction.blocks", property(fewest_blocks)
        ),
    ):
        check_databases(puzzle, int(12 * (len(truth) / 12) ** share), truth)


def fewest_blocks(reduction):
    return -(-reduction.all_blocks // len(reduction.views))


def test_symmetry_buys_a_larger_abstraction_and_no_symmetry_declines_it(small_tables_too):
    whole = permsearch.patterns(permsearch.load(CORNERS), "1M", limits=Limits(symmetry=False))
    assert kinds() == {"pattern", "pattern sets"}
    reduced = permsearch.patterns(permsearch.load(CORNERS), "1M")
    assert reduced[0].total > whole[0].total
    assert sum(each.size for each in reduced) <= 1 << 20
    puzzle = permsearch.load(CORNERS)
    options = {"strategy": "idastar", "engine": "compiled"}
    with patch.object(store, "save", side_effect=AssertionError("something was built again")):
        fast, slow = (
            permsearch.solve(puzzle, puzzle.play(SCRAMBLE), limits=Limits(symmetry=use), **options)
            for use in (True, False)
        )
    assert fast.moves == slow.moves and fast.generated < slow.generated


def test_two_bits_an_entry_still_give_shortest_solutions(small_tables_too, monkeypatch):
    monkeypatch.setattr(choose_abstractions, "_FAR_LARGER", 1)
    puzzle = permsearch.load(CORNERS)
    leading = permsearch.patterns(puzzle, "60K")[0]
    assert leading.width == 2 and leading.classes
    for distance in (1, 4, 7):
        start = next(permsearch.random_states(puzzle, 1, seed=0, distance=distance))
        result = permsearch.solve(puzzle, start, strategy="idastar", engine="compiled")
        assert result.length == distance


@pytest.fixture
def stored_corners(cache):
    """Reduced databases as this kind was first written, in format 1. Never write them again."""
    shutil.copytree(
        Path(__file__).parents[2] / "compatibility/format_1/reduced_patterns",
        cache,
        dirs_exist_ok=True,
    )
    return next(stored.path for stored in store.listing() if stored.kind == "reduced pattern")


def solve_corners():
    """The length, and the notices on the way."""
    puzzle, said = permsearch.load(CORNERS), []
    options = {"strategy": "idastar", "engine": "compiled", "progress": said.append}
    result = permsearch.solve(puzzle, puzzle.play(SCRAMBLE), **options)
    return result.length, " ".join(each.message for each in said if each.notice)


@pytest.fixture(scope="module")
def shortest():
    puzzle = permsearch.load(CORNERS)
    return permsearch.solve(puzzle, puzzle.play(SCRAMBLE), strategy="bidirectional").length


def test_stored_databases_are_used_as_they_are(stored_corners, shortest):
    assert {"reduced pattern", "reduced pattern sets"} <= kinds()
    with patch.object(store, "save", side_effect=AssertionError("something was built again")):
        assert solve_corners()[0] == shortest


def test_release_1_looks_for_none_of_them(stored_corners):
    """It finds databases only through the sets under this fingerprint."""
    assert store.find(fingerprint(permsearch.load(CORNERS), "pattern sets")) is None


@pytest.mark.parametrize("where", [0.002, 0.4, 0.99])  # the header, the entries, the classes
@pytest.mark.parametrize("damage", ["flipped", "truncated", "killed"])
def test_a_damaged_database_is_not_believed(stored_corners, shortest, damage, where):
    data = bytearray(stored_corners.read_bytes())
    at = int(where * len(data))
    data[at] ^= damage == "flipped"
    stored_corners.unlink()
    draft = stored_corners.with_name(f"{stored_corners.name}.new.00000000.part")
    path = draft if damage == "killed" else stored_corners
    path.write_bytes(data if damage == "flipped" else data[:at])
    assert any(stored.fault for stored in store.listing(verify=True))
    with patch("permsearch.heuristics.patterns.database_sets.FIRST_BUDGET", 20_000):
        length, notices = solve_corners()
    assert length == shortest and "building a pattern database" in notices
