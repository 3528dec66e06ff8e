import json
import runpy
from fractions import Fraction
from itertools import islice
from pathlib import Path

import pytest

import permsearch
from permsearch import InputError, Limits, Puzzle, show, solve, trace

EXAMPLES = Path(__file__).parents[2] / "examples"
ROADS = runpy.run_path(str(EXAMPLES / "roads.py"))["puzzle"]
PluginBeam = runpy.run_path(str(EXAMPLES / "beam" / "permsearch_beam.py"))["Beam"]
EIGHT, NEAR, FAR = permsearch.load("sliding:3x3"), "4 1 3 7 2 6 5 8 0", "8 6 7 2 5 4 3 0 1"
SMALL = permsearch.load("sliding:2x3")
STRATEGIES = ["astar", "astar:weight=2", "dijkstra", "greedy", "bfs", "dfs", "iddfs", "idastar"]
STRATEGIES += ["bidirectional", "mm", "bae", "beam:width=3"]

#: Steps through a page, and gives what each step shows.
STEPS = """(count) => Array.from({length: count}, () => {
  const tables = () => [...document.querySelectorAll(".frontier")];
  const first = tables().map(table => table.querySelector("td")?.textContent);
  document.getElementById("forward").click();
  const sizes = tables().map(table => Number(table.dataset.size));
  const node = document.querySelector(".node.now title").textContent;
  return [first, node, sizes.reduce((a, b) => a + b)];
})"""


def test_astar_is_the_textbooks():
    """The oracle keeps its frontier in a dictionary, and so has no stale entries to miscount."""
    frontier, best, expected = {"Ash": 0}, {"Ash": 0}, []
    while (town := min(frontier, key=lambda t: frontier[t] + ROADS.heuristic(t))) != "Ivy":
        g = frontier.pop(town)
        for name, other in ROADS.successors(town):
            if (cost := g + ROADS.move_cost(town, name)) < best.get(other, 99):
                frontier[other] = best[other] = cost
        expected.append((town, g, ROADS.heuristic(town), len(frontier)))
    assert [(step.state, step.g, step.h, step.frontier) for step in trace(ROADS)] == expected


@pytest.mark.parametrize("strategy", [*STRATEGIES, PluginBeam(3)])
def test_tracing_does_not_change_a_search(strategy):
    puzzle, start = SMALL, "4 1 3 2 0 5"
    settings = {"strategy": strategy, "heuristic": "manhattan"}
    steps = list(traced := trace(puzzle, start, **settings))
    plain = solve(puzzle, start, engine="python", **settings)
    assert (traced.result.moves, len(steps)) == (plain.moves, plain.expanded) != ((), 0)


def test_each_pass_of_idastar_has_its_bound():
    steps = list(trace(EIGHT, "2 5 3 4 1 6 0 7 8", strategy="idastar", heuristic="misplaced"))
    assert [step.bound for step in steps if step.g == 0] == [5, 6, 7, 8]
    assert all(step.g + step.h <= step.bound for step in steps)


@pytest.mark.parametrize("strategy", ["bfs", "iddfs"])
def test_an_endless_search_is_lazy(strategy):
    numbers = Puzzle.from_successors(lambda n: [("up", n + 1)], is_goal=lambda n: n < 0)
    assert max(step.g for step in islice(trace(numbers, 0, strategy=strategy), 6)) >= 2


def test_states_with_one_key_are_one_entry():
    def steps(state):
        yield from [("slow", (state[0] + 1, "slow"), 2), ("fast", (state[0] + 1, "fast"), 0.5)]

    puzzle = Puzzle.from_successors(steps, is_goal=lambda s: s[0] == 3, key=lambda s: s[0])
    shown = [(step.state[1], step.g, step.frontier) for step in trace(puzzle, (0, ""))]
    assert shown == [("", 0, 1), ("fast", 0.5, 1), ("fast", 1, 1)]


def test_a_goal_of_ones_own_renames_no_tile():
    assert next(iter(trace(EIGHT, NEAR, goal="4 1 3 7 0 2 5 8 6"))).text == NEAR


def test_a_silent_strategy_claims_no_frontier():
    steps = list(trace(EIGHT, "1 5 2 4 8 3 7 0 6", strategy=PluginBeam(1), heuristic="manhattan"))
    assert [(s.g, s.h, s.frontier) for s in steps] == [(g, 5 - g, None) for g in range(5)]


def test_a_table_has_no_trace():
    with pytest.raises(InputError, match="table is no single search"):
        trace(EIGHT, NEAR, strategy="table")


@pytest.mark.parametrize(
    "strategy", ["astar", "dfs", "idastar", "bidirectional", "mm", "beam:width=3"]
)
def test_the_page_steps_in_the_order_of_the_trace(visit, strategy):
    traced = trace(SMALL, "4 1 3 2 0 5", strategy=strategy, limits=Limits(depth=5))
    steps = list(traced)[:8]
    page = visit(traced.html())
    for step, (first, node, size) in zip(steps, page.evaluate(STEPS, len(steps)), strict=True):
        values = f"g = {step.g}" if step.h is None else f"{step.g} + {step.h} = {step.g + step.h}"
        assert (node, size) == (f"{step.text}: {values}", step.frontier)
        if step.bound is None or step.g:  # a new pass has a new frontier
            assert first[step.backward] == step.text
    page.keyboard.press("ArrowLeft")
    assert page.locator(".told").inner_text().startswith(f"Expand {steps[-2].text}")
    page.keyboard.press("End")
    assert page.locator(".node.solution").count() >= 6


def test_a_long_search_is_cut_and_fits_a_phone(visit):
    traced = trace(EIGHT, FAR, strategy="bae", limits=Limits(nodes=2000))
    page = visit(traced.html())
    page.set_viewport_size({"width": 320, "height": 700})
    page.keyboard.press("End")
    assert f"first 500 of {traced.result.expanded:,} expansions" in page.inner_text(".cut")
    assert page.locator(".node.expanded").count() == 500
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_text_stays_text_side_by_side_in_a_notebook(visit):
    names = ["</script><img src=x>", "<b>{{7*7}}&amp;", "end"]
    puzzle = Puzzle.from_successors(
        lambda name: [("<i>", names[names.index(name) + 1])], goals=["end"], name="</title><u>"
    )
    picture = show([trace(puzzle, names[0], strategy=each) for each in ("bfs", "dfs")])
    frame = visit(picture._repr_html_()).frame_locator("iframe")
    frame.locator("#last").click()
    assert frame.locator("h2").all_inner_texts() == ["bfs", "dfs"]
    assert set(frame.locator(".node .words:first-of-type").all_text_contents()) == set(names)
    assert frame.locator("img, b, i, u").count() == 0


def test_a_page_without_a_search_says_why(visit):
    page = visit(trace(EIGHT, "2 1 3 4 5 6 7 8 0").html())
    page.keyboard.press("End")
    assert "0 expansions. Unsolvable" in page.inner_text(".told")


def test_fractions_reach_json_and_the_page():
    quarters = Puzzle.from_successors(lambda n: [("up", n + 1, Fraction(1, 4))], goals=[2])
    traced = trace(quarters, 0, strategy="idastar", heuristic="none")
    assert json.loads(json.dumps(list(traced)[-1].as_dict()))["g"] == 0.25
    assert "[0.25," in traced.html()
