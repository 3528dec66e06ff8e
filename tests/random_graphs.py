"""Random graphs as puzzles, with NetworkX's distances to hold the searches to."""

import math
from fractions import Fraction
from random import Random

import networkx as nx

from permsearch import Puzzle

#: The costs that edges are drawn from. None means that the steps carry no cost.
COSTS = {
    "unit": None,
    "whole": [1, 2, 3, 7],
    "zero": [0, 0, 0, 1, 2],
    "float": [0.0, 0.1, 0.2, 0.3, 0.7, 1.5, math.sqrt(2), 1e-9],
    "fraction": [Fraction(0), Fraction(1, 3), Fraction(1, 7), Fraction(5, 2)],
    "mixed": [1] * 12 + [0, 0.25, 3],  # and a step leaves out a cost of 1
}


class RandomGraph:
    """A directed multigraph on `range(size)`, with one to three goals.

    `edges[node]` lists `(child, cost)`. As a puzzle, a state is `(node, twin)`. With several
    `twins`, the key is the node, and each twin has its own names for the same moves.
    """

    def __init__(self, seed, costs="unit", one_way=True, twins=1, size=10):
        random = Random(seed)
        self.size, self.one_way, self.twins, self.priced = size, one_way, twins, costs != "unit"
        self.unwritten = 1 if costs in ("unit", "mixed") else None
        self.edges = [[] for _ in range(size)]
        for _ in range(random.randint(size, 2 * size) if one_way else size):
            a, b = random.randrange(size), random.randrange(size)
            for node, child in [(a, b)] if one_way else [(a, b), (b, a)]:
                self.edges[node].append((child, random.choice(COSTS[costs] or [1])))
        self.goals = random.sample(range(size), random.randint(1, 3))
        backward = nx.MultiDiGraph()
        backward.add_nodes_from(range(size))
        for node, edges in enumerate(self.edges):
            backward.add_weighted_edges_from((to, node, Fraction(cost)) for to, cost in edges)
        #: Exact, for each node that can reach a goal.
        self.distances = nx.multi_source_dijkstra_path_length(backward, self.goals)
        #: Admissible, and seldom consistent.
        self.estimates = [
            float(self.distances.get(node, 3)) * random.choice([0, 0.5, 0.99])
            for node in range(size)
        ]

    def successors(self, state):
        node, twin = state
        for number, (child, cost) in enumerate(self.edges[node]):
            step = f"m{(number + twin) % len(self.edges[node])}", (child, self._twin(twin + number))
            yield step if cost == self.unwritten else (*step, cost)

    def predecessors(self, state):
        for node, edges in enumerate(self.edges):
            for number, (child, _) in enumerate(edges):
                if child == state[0]:
                    twin = self._twin(state[1] - number)
                    yield f"m{(number + twin) % len(edges)}", (node, twin)

    def _twin(self, number):
        return number % self.twins

    def puzzle(self, **options):
        """It can be searched from its goals, and has a heuristic."""
        given = {
            "goals": [(goal, 0) for goal in self.goals],
            "predecessors": self.predecessors if self.one_way else None,
            "reversible": not self.one_way,
            "heuristic": lambda state: self.estimates[state[0]],
            "key": (lambda state: state[0]) if self.twins > 1 else None,
        }
        return Puzzle.from_successors(self.successors, **(given | options))

    def check(self, start, result, optimal=True):
        """Assert that `result` tells the truth about the state `start`, replaying it here."""
        distance = self.distances.get(start[0])
        assert result.status == ("unsolvable" if distance is None else "solved")
        if distance is None:
            return
        states, cost = [start], Fraction(0)
        for name in result.moves:
            (step,) = [step for step in self.successors(states[-1]) if step[0] == name]
            states.append(step[1])
            cost += Fraction(step[2] if len(step) == 3 else 1)
        assert states[-1][0] in self.goals
        assert list(result.states) == states
        rounding = 1e-15 * distance  # of a sum of floats
        assert abs(result.cost - cost) <= 1e-15 * cost
        assert result.lower_bound <= distance + rounding
        assert result.optimal or not optimal
        assert cost <= distance + rounding or not result.optimal
