"""Every layout and builder, held to distances that NetworkX finds."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import permsearch
from permsearch import Context, LimitError, Limits, PermutationPuzzle
from permsearch.tables import building, choose_builder
from permsearch.tables.bitmaps.forms import Dense
from permsearch.tables.numbering import choose_layout, fields
from permsearch.tables.store import encodings
from permsearch.tables.table import Table
from permsearch.testing import puzzles
from tests.oracles import Jugs, counts_of, ring, true_distances

SMALL = puzzles(max_slots=8, max_states=5_040)


def built(puzzle, method, threads=1, depth=None):
    context = Context(Limits(threads=threads, depth=depth), "compiled")
    with patch.object(choose_builder, "choose", lambda *_, **__: method):
        return Table(puzzle, building.table(puzzle, context), None), building.census(
            puzzle, context
        )


def every_method(puzzle):
    yield None
    yield puzzle
    layouts = {choose_layout.plan(puzzle, blocks=False)}
    for longest in (2, 6, 24, 200, 4096):
        with patch.object(choose_layout, "_MAX_AXIS", longest):
            layouts.add(choose_layout.plan(puzzle))
    yield from (Dense.numbered(puzzle, layout) for layout in layouts)


@settings(max_examples=settings().max_examples * 2 // 3)
@given(SMALL, st.booleans())
def test_every_builder_finds_the_true_distances(puzzle, pretend_large):
    truth = true_distances(puzzle)
    states = np.array(list(truth))
    expected = [-1 if depth is None else depth for depth in truth.values()]
    deepest = {state for state, depth in truth.items() if depth == max(expected)}
    for method in every_method(puzzle):
        with patch.object(encodings, "SMALL", 0 if pretend_large else encodings.SMALL):
            table, census = built(puzzle, method, threads=2)
        assert table.counts == census.counts == counts_of(truth)
        assert census.complete and census.farthest and set(census.farthest) <= deepest
        step = 1 if isinstance(method, Dense) and len(truth) < 800 else 1 + len(truth) // 150
        assert table.distances(states[::step]).tolist() == expected[::step]
        assert table.distances(list(truth)[:: 7 * step]) == expected[:: 7 * step]
        assert set(table.states(max(expected))) == deepest


@given(SMALL)
def test_a_layout_is_a_bijection_and_its_fields_agree(puzzle):
    layout = choose_layout.plan(puzzle)
    assert layout.sound
    indices = range(0, layout.size, 1 + layout.size // 300)
    states = [layout.state(index) for index in indices]
    assert [layout.index(state) for state in states] == list(indices)
    for cached, largest in ((8192, 65536), (4, 700)):
        with patch.multiple(fields, _CACHED=cached, _LARGEST=largest):
            if fields.feasible(layout):
                terms = fields.fields(layout, puzzle.pieces.value_count)
                assert fields.indices(terms, np.array(states)).tolist() == list(indices)


@settings(max_examples=3)
@given(st.permutations(range(8)), st.permutations(range(8)), st.sampled_from(["one-way", "powers"]))
def test_both_engines_agree_on_eight_slots_and_several_goals(first, second, metric):
    moves = {"A": first, "B": second, "C": [1, 2, 3, 4, 5, 6, 7, 0]}
    puzzle = PermutationPuzzle.from_permutations(moves, ["abcdefgh", "hgfedcab"], metric="one-way")
    puzzle = puzzle.variant(moves=["A", "C"], metric=metric) if metric == "powers" else puzzle
    python, compiled = (permsearch.census(puzzle, engine=each) for each in ("python", "compiled"))
    assert python.counts == compiled.counts


def test_long_runs_of_slots_need_fields_with_counts():
    puzzle = ring(36, "aabbc" + "x" * 31)
    layout = choose_layout.plan(puzzle)
    indices = list(range(0, layout.size, layout.size // 200))
    states = np.array([layout.state(index) for index in indices])
    assert fields.indices(fields.fields(layout, 4), states).tolist() == indices


def test_the_thread_count_changes_nothing():
    puzzle = permsearch.load("pancake:11")
    sample = np.random.default_rng(0).permuted(np.tile(np.arange(11), (20_000, 1)), axis=1)
    one, two = (built(puzzle, choose_builder.dense(puzzle), threads)[0] for threads in (1, 2))
    assert one.distances(sample).tolist() == two.distances(sample).tolist()
    assert one.counts == two.counts


@pytest.mark.parametrize(("memory", "bits"), [("1G", 8), ("40M", 2)])
def test_a_large_table_takes_two_bits_a_state_where_bytes_would_not_fit(memory, bits):
    puzzle = permsearch.load("pancake:11")
    table = permsearch.table(puzzle, limits=Limits(memory=memory))
    assert table.size == 39_916_800 * bits // 8 + encodings.PADDING
    farthest = list(table.states(13))  # CayleyPy's pancake_cayley_growth.csv: six need 13 flips
    assert table.distances(np.array(farthest)).tolist() == [13] * 6
    moves = table.solution(farthest[0])
    assert len(moves) == 13 and puzzle.is_goal(puzzle.play(moves, farthest[0]))


def test_a_one_way_table_takes_the_fewest_bits_that_serve():
    puzzle = ring(8, metric="one-way")
    with patch.object(encodings, "SMALL", 0):
        table = permsearch.table(puzzle, engine="compiled")
    assert len(table.counts) == 36  # CayleyPy's lx_cayley_growth.csv
    assert table.size == 40_320 * 6 // 8 + encodings.PADDING


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_depths_pass_255(engine):
    cycle = {"R": f"({' '.join(map(str, range(300)))})"}
    puzzle = PermutationPuzzle.from_cycles(cycle, "x" + " o" * 299, metric="one-way")
    table = permsearch.table(puzzle, engine=engine)
    assert table.counts == [1] * 300
    assert table.distance(puzzle.play("R")) == 299


def test_a_small_group_is_indexed_by_a_base():
    # The Mathieu group M12, of order 95,040, on 12 points.
    moves = {
        "A": "(0 1 2 3 4 5 6 7 8 9 10)",
        "B": "(2 6 10 7)(3 9 4 5)",
        "C": "(0 11)(1 10)(2 5)(3 7)(4 8)(6 9)",
    }
    puzzle = PermutationPuzzle.from_cycles(moves, list(range(12)), metric="quarter")
    table = permsearch.table(puzzle)
    assert table.total == 95_040 and table.size < 100_000
    state = next(table.states(7))
    assert permsearch.solve(puzzle, state, strategy="bidirectional").length == 7
    assert table.distance("1 0 2 3 4 5 6 7 8 9 10 11") is None


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_depth_limit_gives_an_incomplete_answer(engine):
    puzzle, limits = permsearch.load("pancake:8"), Limits(depth=3)
    census = permsearch.census(puzzle, engine=engine, limits=limits)
    assert (census.counts, census.complete, census.reason) == ([1, 7, 42, 251], False, "")
    table = permsearch.table(puzzle, engine=engine, limits=limits)
    assert table.distance("2 1 3 4 5 6 7 8") == 1
    with pytest.raises(LimitError, match="beyond the table's depth of 3"):
        table.distance("2 4 6 8 1 3 5 7")
    assert permsearch.table(puzzle, engine="compiled").complete


def test_a_space_too_large_to_rank_is_counted_until_memory_ends():
    counts = [1, 18, 243, 3240, 43239, 574908, 7618438]  # OEIS A080601
    for symmetry, levels in ((False, 6), (True, 7)):
        limits = Limits(memory="20M", symmetry=symmetry)
        census = permsearch.census(permsearch.load("cube3"), limits=limits)
        assert census.counts == counts[:levels]
        assert not census.complete and "memory limit" in census.reason


def test_a_job_that_cannot_fit_is_refused_with_its_size():
    with pytest.raises(LimitError, match=r"needs 1\.5 GiB.*--workdir"):
        permsearch.census(permsearch.load("pancake:13"), limits=Limits(memory="1G"))


def test_a_hand_written_space_gets_a_table():
    jugs = Jugs()
    table = permsearch.table(jugs)
    assert {state: table.distance(state) for state in true_distances(jugs)} == true_distances(jugs)
    assert table.path is None


def test_a_ranker_that_collides_is_reported_not_believed():
    jugs = Jugs()
    jugs.ranker.rank = sum
    with pytest.raises(permsearch.PermsearchError, match="two states the rank"):
        permsearch.table(jugs)


def test_a_long_batch_of_texts_names_a_bad_label():
    table = permsearch.table(permsearch.load("diamond"))
    assert table.distances(["1324506", "2410653"] * 3000) == [10, -1] * 3000
    with pytest.raises(permsearch.InputError, match="label 1 is repeated"):
        table.distances(["1324506"] * 6000 + ["1124506"])
    with pytest.raises(permsearch.InputError, match="no piece's value"):
        table.distances(np.array([[0, 1, 2, 3, 4, 5, 65542]]))


def test_networkx_reads_the_edge_list(tmp_path):
    import networkx as nx

    puzzle = permsearch.load("sliding:2x3")
    written = permsearch.write_edges(puzzle, tmp_path / "edges")
    graph = nx.read_edgelist(
        tmp_path / "edges", delimiter="\t", data=[("move", str)], create_using=nx.DiGraph
    )
    assert (len(graph), graph.size()) == (360, written)
    goal = " ".join(puzzle.format(puzzle.home).split())
    assert nx.eccentricity(graph, goal) == 21  # OEIS A090034


def test_states_come_back_in_the_puzzle_s_own_labels_after_merging():
    puzzle = permsearch.load("pancake:10", goals=["? " * 8 + "9 10"])
    table, census = permsearch.table(puzzle), permsearch.census(puzzle)
    assert table.total == 90
    for state in [*census.farthest, *table.states(len(table.counts) - 1)]:
        result = permsearch.solve(puzzle, puzzle.format(state), strategy="bfs")
        assert result.length == table.distance(state) == len(table.counts) - 1
    assert all(map(puzzle.is_goal, table.states(0)))


def test_rows_of_a_data_frame_count_by_position():
    import pandas as pd

    table = permsearch.table(Jugs())
    starts = pd.Series(["0 4", "0 0"], index=[1, 0])
    assert table.distances(starts).tolist() == [0, 6]


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_goal_that_only_forbidden_states_match(engine):
    options = {"home": "ba", "forbidden": ["1=b"]}
    puzzle = PermutationPuzzle.from_cycles({"X": "(0 1)"}, "a?", **options)
    assert permsearch.solve(puzzle, "ba", engine=engine).status == "unsolvable"
    with pytest.raises(permsearch.InputError, match="is forbidden"):
        permsearch.table(puzzle, engine=engine)


def test_dear_states_go_in_smaller_blocks():
    flips = {f"F{n}": [*range(n - 1, -1, -1), *range(n, 40)] for n in range(2, 41)}
    puzzle = PermutationPuzzle.from_permutations(flips, "aa" + "x" * 38)
    python, compiled = (permsearch.census(puzzle, engine=each) for each in ("python", "compiled"))
    table, _ = built(puzzle, Dense.numbered(puzzle, choose_layout.plan(puzzle, blocks=False)))
    assert python.counts == compiled.counts == table.counts
    assert table.distances(python.farthest) == [len(table.counts) - 1] * len(python.farthest)


def test_wide_keys_survive_moving_a_few_at_a_time():
    from permsearch.tables.keys import key_store

    puzzle, limits = ring(300), Limits(depth=9)
    with patch.object(key_store, "_MOVED_WORDS", 1_000):
        compiled = permsearch.census(puzzle, engine="compiled", limits=limits)
    assert compiled.counts == permsearch.census(puzzle, engine="python", limits=limits).counts


@settings(max_examples=settings().max_examples // 2)
@given(puzzles(max_slots=7, max_states=1_000), st.sampled_from([-1, 0, 1]))
def test_every_builder_knows_whether_a_depth_limit_left_anything_out(puzzle, beyond):
    counts = counts_of(true_distances(puzzle))
    depth = max(0, len(counts) - 1 + beyond)
    for method in every_method(puzzle):
        for found in built(puzzle, method, depth=depth):
            assert (found.counts, found.complete) == (counts[: depth + 1], depth >= len(counts) - 1)


@pytest.mark.parametrize("spec", ["pancake:5", "diamond"])
@pytest.mark.parametrize("how", ["python", "compiled", "disk"])
def test_a_depth_limit_equal_to_the_diameter_is_complete(spec, how, tmp_path):
    puzzle, diameter = permsearch.load(spec), {"pancake:5": 5, "diamond": 20}[spec]
    options = {"workdir": tmp_path} if how == "disk" else {"engine": how}
    for depth in (diameter - 1, diameter):
        found = permsearch.census(puzzle, limits=Limits(depth=depth), **options)
        assert (len(found.counts), found.complete) == (depth + 1, depth == diameter)


@pytest.mark.parametrize("goal", ["aaaaaaaabbbbbbbb", "aaaabbbbcccc", "0aaaaaabbbbbb"])
def test_identical_pieces_are_counted_alike_with_and_without_spare_memory(goal):
    if "0" in goal:  # guards
        edges = [(n, (n + step) % len(goal)) for n in range(len(goal)) for step in (1, 4)]
        puzzle = PermutationPuzzle.from_edges(edges, goal)
    else:
        puzzle = ring(len(goal), goal, metric="one-way")
    python, form = permsearch.census(puzzle, engine="python"), choose_builder.dense(puzzle)
    for limits in Limits(threads=3), Limits(memory=form.memory(table=False) + 1000):
        census = permsearch.census(puzzle, engine="compiled", limits=limits)
        assert census.counts == python.counts
    table = permsearch.table(puzzle, engine="compiled")
    assert set(table.distances(census.farthest + python.farthest)) == {len(python.counts) - 1}


def test_a_deep_thin_space_never_starts_the_compiled_engine():
    moves = {"A": "".join(f"({' '.join(map(str, range(*ends)))})" for ends in [(61,), (61, 128)])}
    puzzle = PermutationPuzzle.from_cycles(moves, list(range(128)), metric="quarter")
    with patch.object(building.jit, "running", None):
        assert permsearch.census(puzzle).counts == [1] + [2] * (61 * 67 // 2)
        assert permsearch.table(puzzle).distance(puzzle.play("A3000")) == 61 * 67 - 3000
