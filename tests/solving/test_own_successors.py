"""A puzzle that overrides `successors`, `predecessors` or `move_cost` is searched by them."""

import networkx as nx
import pytest

import permsearch
from permsearch import InputError, Move, PermutationPuzzle, Puzzle

FORWARD = ["auto", "bfs", "iddfs", "dijkstra", "astar", "idastar", "quick"]


class Add(Move):
    name = "add"

    def apply(self, state):
        return state + 1 if state < 100 else None

    def predecessors(self, state):
        return [state - 1] if state > 1 else []


class Fifty(Puzzle):
    """From 1 to 50 by doubling and adding one takes 7 moves."""

    goals = (50,)

    def __init__(self, moves=()):
        self.moves = moves

    def parse(self, text):
        return int(text)

    def format(self, state):
        return str(state)

    def heuristic(self, state):
        return 0

    def successors(self, state):
        yield from ((m, n) for m, n in [("double", 2 * state), ("add", state + 1)] if n <= 100)


class BothWays(Fifty):
    def predecessors(self, state):
        return [(m, n) for n in range(1, 101) for m, child in self.successors(n) if child == state]


class Dear(BothWays):
    def move_cost(self, state, name):
        return 9 if name == "double" else 1


def distance(puzzle, goal):
    graph = nx.MultiDiGraph()
    for state in range(1, 101):
        for name, child in puzzle.successors(state):
            graph.add_edge(state, child, weight=puzzle.move_cost(state, name))
    return nx.dijkstra_path_length(graph, 1, goal)


@pytest.mark.parametrize("moves", [(), (Add(),)])
@pytest.mark.parametrize(
    ("kind", "strategy"),
    [(Fifty, each) for each in FORWARD]
    + [(BothWays, each) for each in ["auto", "bidirectional", "table"]]
    + [(Dear, each) for each in ["auto", "dijkstra", "astar", "idastar"]],
)
def test_every_strategy_follows_the_overrides(kind, strategy, moves):
    puzzle = kind(moves)
    for goal, end in (None, 50), ("23", 23):
        heuristic = "none" if goal and strategy in ("astar", "idastar") else None
        result = permsearch.solve(puzzle, "1", goal=goal, strategy=strategy, heuristic=heuristic)
        assert (result.cost, result.optimal) == (distance(puzzle, end), True)
        assert puzzle.play(result.moves, "1") == end


@pytest.mark.parametrize("strategy", ["bidirectional", "table"])
def test_the_predecessors_of_the_moves_do_not_undo_other_successors(strategy):
    with pytest.raises(InputError, match="needs `predecessors`, or `reversible=True`"):
        permsearch.solve(Fifty([Add()]), "1", strategy=strategy)


def test_listings_and_counts_follow_them():
    ways = {" ".join(each.moves) for each in permsearch.solutions(Fifty(), "1")}
    assert ways == {f"{two} add double double double add double" for two in ("add", "double")}
    assert permsearch.census(Fifty(), start="1").total == 100
    assert permsearch.census(BothWays()).total == 50


def test_what_would_ignore_them_is_refused():
    with pytest.raises(InputError, match="only its goals can be changed"):
        Fifty([Add()]).variant(moves=["add"])
    with pytest.raises(InputError, match="overrides `successors`, but a puzzle given as data"):
        type("Pruned", (PermutationPuzzle,), {"successors": lambda self, state: []})
