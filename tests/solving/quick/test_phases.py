"""Two phases: the halves against brute force, the solutions by replay, and the stored choice."""

import shutil
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import permsearch
from permsearch import Context, InputError, Limits, PermutationPuzzle
from permsearch.permutation.relabelling import renaming
from permsearch.solving.quick.method import Best
from permsearch.solving.quick.phases import subgroups
from permsearch.solving.quick.phases import two_phase as phases
from permsearch.solving.quick.strategy import Quick
from permsearch.tables.store import cache as store
from permsearch.testing import puzzles
from tests.oracles import true_distances

GROUPS = puzzles(max_states=3_000, without=["guards", "sliding", "forbidden"])
FEWER = settings(max_examples=settings().max_examples // 2)
RANDOM = st.randoms(use_true_random=True)
FIXTURE = Path(__file__).parents[2] / "compatibility" / "subgroup"


def stack(size, **options):
    flips = {str(n): [*reversed(range(n)), *range(n, size)] for n in range(2, size + 1)}
    return PermutationPuzzle.from_permutations(flips, list(range(size)), **options)


@contextmanager
def at_any_size():
    with patch.object(phases, "_FEWEST_STATES", 1), patch.object(subgroups, "_LARGEST_SHARE", 1):
        yield


def solved(puzzle, start, rounds, threads=1):
    """The best of so many rounds, every one replayed, and the lower bound."""

    def replayed(moves):
        assert puzzle.is_goal(puzzle.play(moves, start))
        return sum(puzzle.move_cost(start, name) for name in moves)

    best, context = Best(replayed), Context(Limits(threads=threads))
    list(islice(phases.TwoPhase().rounds(puzzle, start, best, context), rounds))
    return best, context.lower_bound


def chosen(puzzle, context=None):
    return [each.name for each in phases._plan(puzzle, context or Context()).split.powers]


@FEWER
@given(GROUPS, RANDOM)
def test_the_halves_of_any_subgroup(puzzle, random):
    with at_any_size():
        whole = phases._with_one_goal(puzzle)
    assume(whole and subgroups._powers(whole))
    split = subgroups.split(whole, [random.choice(subgroups._powers(whole)).case])

    def inner(state):
        return tuple(
            row[value] for row, value in zip(split.second_phase_values, state, strict=True)
        )

    members = [whole.home]
    for state in islice(members, 200):
        assert split.first_phase.is_goal(split.merge(state))
        for each, move in zip(split.powers, split.second_phase.moves, strict=True):
            members.append(after := whole.play([each.name] * each.amount, state))
            assert move.apply(inner(state)) == inner(after)
    assert split.second_phase.is_goal(inner(whole.home))


@FEWER
@given(GROUPS, RANDOM, st.booleans())
def test_solutions_replay_and_bounds_hold(puzzle, random, costs):
    with at_any_size():
        truth = true_distances(puzzle)
        if costs:
            puzzle = puzzle.with_costs({move.name: random.randint(1, 3) for move in puzzle.moves})
        assume(phases.TwoPhase().suits(puzzle, Context()))
        for start in random.sample(list(truth), min(4, len(truth))):
            best, bound = solved(puzzle, start, 2, threads=2)
            assert best.moves is None if truth[start] is None else bound <= truth[start]
            plan = phases._plan(puzzle, Context())
            assert (
                best.moves is not None
                or plan.may_miss_subgroup
                or not plan.whole.solvability(start).solvable
            )


def test_the_cube_gets_kociemba_s_subgroup_from_its_data(shared):
    cube = permsearch.load(shared / "samples" / "twsearch" / "main" / "3x3x3.tws")
    split = phases._plan(cube, Context()).split
    assert (split.first_phase.count(), split.second_phase.count()) == (
        2_217_093_120,
        19_508_428_800,
    )
    assert not any(any(case.twist) for case in split.second_phase.cases)
    assert not any(twist for _, twist in split.second_phase.contents(split.second_phase.home))


@pytest.mark.parametrize("metric", ["powers", "quarter", "one-way"])
def test_more_rounds_shorten_a_solution_and_the_first_is_always_the_same(metric):
    puzzle = permsearch.load("corner-rotation:3x3", goals=["123456789"], metric=metric)
    starts, distances = list(permsearch.random_states(puzzle, 6, seed=1)), permsearch.table(puzzle)
    with (
        at_any_size(),
        patch("permsearch.solving.quick.phases.search.FIRST_BATCH", 1),
        patch.multiple("permsearch.solving.quick.phases.first_phase", FIRST_BATCH=1, _MOST_BATCH=4),
    ):
        first = [solved(puzzle, start, 1)[0] for start in starts]
        assert [solved(puzzle, s, 1, threads=3)[0].moves for s in starts] == [
            b.moves for b in first
        ]
        with patch("permsearch.solving.quick.phases.search._ROUND_SECONDS", 0):
            later = [solved(puzzle, start, 60)[0].cost for start in starts]
    assert sum(map(distances.distance, starts)) <= sum(later) < sum(best.cost for best in first)


@pytest.mark.parametrize("metric", ["powers", "one-way"])
@pytest.mark.parametrize("longest_ending", [0, 2])
def test_every_first_phase_leads_where_its_batch_says(metric, longest_ending):
    from permsearch.solving.quick.phases import arrays, endings
    from permsearch.solving.quick.phases.first_phase import FirstPhases

    puzzle = permsearch.load("cube2", metric=metric)
    (start,) = permsearch.random_states(puzzle, 1, seed=2)
    with at_any_size(), patch.object(endings, "_LONGEST", longest_ending):
        plan = phases._plan(puzzle, Context())
        listing = FirstPhases(plan, start, Best(), Context(), ExitStack())
    whole, split, tails = plan.whole, plan.split, set()
    for batch in islice(filter(None, listing.batches()), 2):
        for row, end in list(zip(batch.rows.tolist(), batch.ends.tolist(), strict=True))[::7]:
            view, cost, length, total, *cases = row
            names = [whole.moves[case].name for case in cases[:total]]
            # The tail, the scramble and the path, in that order, lead from the goal to the end.
            image = listing.variations.views[view].view.of(start)
            state = renaming(whole, whole.home, whole.play(names[length:]))(image)
            state = whole.play(names[:length], state)
            assert split.first_phase.is_goal(split.merge(state))
            assert end == [split.second_phase_values[slot][it] for slot, it in enumerate(state)]
            assert cost == total == row[arrays.TOTAL_LENGTH]
            tails.add(total - length)
    assert max(tails) >= 2


def test_a_finished_search_has_found_a_shortest_solution():
    puzzle = stack(7, subgroups=["2,3,4,5"])
    truth = true_distances(puzzle)
    with at_any_size():
        for start in list(truth)[1::1000]:
            assert solved(puzzle, start, None, threads=2)[0].cost == truth[start]


def test_a_batch_loads_its_tables_before_the_clock_of_its_first_query_starts():
    puzzle, method = permsearch.load("cube2"), phases.TwoPhase()
    quick = Quick(method, [])
    with at_any_size(), patch("permsearch.solving.quick.strategy._REHEARSAL_SECONDS", 600):
        stopped = permsearch.solve(
            puzzle, puzzle.play("R U"), strategy=quick, limits=Limits(time=0)
        )
        assert stopped.status == "limit"
        assert not method.is_loaded(puzzle)
        list(permsearch.solve_many(puzzle, [puzzle.home], strategy=quick, limits=Limits(time=0)))
    assert method.is_loaded(puzzle)


@pytest.mark.parametrize("spec", ["lrx:14", "sliding:4x4", "pancake:40", "cube2"])
def test_it_does_not_suit_lopsided_guarded_huge_or_small_puzzles(spec):
    assert not phases.TwoPhase().suits(permsearch.load(spec), Context())


def test_a_suggestion_is_taken_if_it_splits_the_puzzle():
    assert chosen(stack(13, subgroups=["2", "2,3,4,5,6,7"])) == list("234567")
    notices = []
    context = Context(progress=lambda each: each.notice and notices.append(each.message))
    assert chosen(stack(13, subgroups=["2"]), context) == chosen(stack(13)) != list("234567")
    assert ["no suggested subgroup" in notice for notice in notices] == [True]
    with pytest.raises(InputError, match=r"subgroup: .*X"):
        stack(13, subgroups=["2,X"])


def test_a_file_s_suggestion_is_checked(tmp_path):
    text = 'goal = "0 1 2 3"\nmetric = "powers"\nsubgroups = ["A2,B"]\nmoves.A = "(0 1 2 3)"\n'
    (path := tmp_path / "ring.toml").write_text(text + 'moves.B = "(0 1)"')
    assert permsearch.load(path).subgroups == ("A2,B",)
    path.write_text(text)
    with pytest.raises(InputError, match=r"subgroup: .*B"):
        permsearch.load(path)


def test_a_stored_choice_is_read(cache):
    shutil.copytree(FIXTURE, cache, dirs_exist_ok=True)
    with patch.object(subgroups, "best_split", side_effect=AssertionError):
        assert chosen(stack(13)) == list("23456789")


@pytest.mark.parametrize("damage", ["truncated", "flipped", "killed"])
def test_a_damaged_choice_is_made_again(cache, damage):
    shutil.copytree(FIXTURE, cache, dirs_exist_ok=True)
    (path,) = cache.glob("*.table")
    data = bytearray(path.read_bytes())
    if damage == "killed":
        path.unlink()
        with patch("pathlib.Path.replace", side_effect=SystemExit), pytest.raises(SystemExit):
            chosen(stack(13))
        assert not path.exists()
    else:
        data[len(data) // 2] ^= 1
        path.write_bytes(data if damage == "flipped" else data[: len(data) // 2])
    assert chosen(stack(13)) == list("23456789")
    assert [(each.kind, each.fault) for each in store.listing()] == [("subgroup", None)]
