"""The compiled engine of each strategy, with a compiled rule as its source of children."""

from typing import TYPE_CHECKING

import numpy as np

from permsearch.arrays import deepening
from permsearch.arrays.compiled import CompiledRules
from permsearch.arrays.problem import Problem
from permsearch.arrays.rules import Slots
from permsearch.arrays.searches_kernel import advance, keep_new
from permsearch.jit.arrays import Array
from permsearch.jit.threads import slices
from permsearch.model.context import Context
from permsearch.model.heuristic import NO_HEURISTIC
from permsearch.model.result import Result
from permsearch.model.strategy import Strategy
from permsearch.search.astar import AStar
from permsearch.search.beam import Beam
from permsearch.search.bfs import Bfs
from permsearch.search.bidirectional import Bidirectional
from permsearch.search.compiled import best_first, packed
from permsearch.search.compiled.arrays import BEAM_CHILD, Frontier
from permsearch.search.compiled.beam import CHILD_BYTES, BeamSearch
from permsearch.search.compiled.nodes import SearchTree
from permsearch.search.greedy import Greedy
from permsearch.search.idastar import IdaStar
from permsearch.search.iddfs import Iddfs

if TYPE_CHECKING:
    from permsearch.arrays.puzzle import ArrayPuzzle


def search(strategy: Strategy, puzzle: "ArrayPuzzle", start: Slots, context: Context) -> Result:
    """The answer of one of `engine.COMPILED`. Raises NotCompilableError before it has searched."""
    if puzzle.is_goal(start):
        return context.solved([])
    if isinstance(strategy, Bidirectional):
        rules = CompiledRules(puzzle.array_rules)
        sides = rules.key_set([start], context), rules.key_set(puzzle.goals, context)
        return packed.grow_together(puzzle, *sides, context)
    problem = Problem(puzzle, context.heuristic(puzzle) if strategy.informed else NO_HEURISTIC)
    if isinstance(strategy, Bfs):
        return _bfs(problem, start, context)
    if isinstance(strategy, IdaStar | Iddfs):
        return deepening.idastar(problem, start, context)
    tree = _Tree(problem, start, context)
    if isinstance(strategy, Beam):
        return _Beam(tree, context, strategy.width).run()
    weight = strategy.weight if isinstance(strategy, AStar) else 1
    return best_first.explore(tree, tree.expand, context, weight, isinstance(strategy, Greedy))


def _bfs(problem: Problem, start: Slots, context: Context) -> Result:
    tree = problem.key_set([start], context)

    def back(state: Slots) -> list[tuple[str, Slots]]:
        """The rule cannot be run backward, so the batch that led here is expanded again."""
        key = tree.pack([state])
        parents = tree.possible_parents(int(tree.store.find(key)[0]))
        children, edges = problem.expand(parents)
        parent = parents[edges["parent"][(children == key).all(axis=1).argmax()]]
        (name,) = problem.names(np.vstack([parent, key]))
        return [(name, tree.key.unpack(parent.tobytes()))]

    return packed.grow_to_goal(tree, problem.first_goal, back, context)


class _Tree(SearchTree):
    """The nodes of a best-first or beam search."""

    def __init__(self, problem: Problem, start: Slots, context: Context) -> None:
        super().__init__(problem.rules.key, start, problem.heuristic, context)
        self.problem, self.in_kernels, self.whole = problem, problem.in_kernels, problem.whole
        self.moves, self.expansions_a_call = problem.moves, problem.expansions_a_call

    def expand(self, frontier: Frontier, quota: int) -> None:
        """Expand up to `quota` nodes of the open list."""
        if (failed := advance(self.problem.calls, self.store, frontier, quota)) >= 0:
            self.problem.explain(self.store.keys[failed : failed + 1], self.problem.try_around)

    def estimates(self, keys: Array) -> Array:
        """The heuristic's values."""
        problem = self.problem
        return problem.estimates(keys) if self.in_kernels else self._estimates(keys, problem.states)

    def node_estimates(self, nodes: Array) -> Array:
        return self.estimates(self.store.keys[nodes])

    def _names(self, path: list[int]) -> list[str]:
        return self.problem.names(self.store.keys[path])


class _Beam(BeamSearch):
    """A beam that makes all the children of a level, since only a child can be rated."""

    _tree: _Tree

    def _rate(self, shortlist: int) -> tuple[int, bool]:
        tree, level, context = self._tree, self.level, self._context
        problem, keys, edges, count = tree.problem, [], [], 0
        for part in slices(len(level), tree.expansions_a_call):
            first = level.start + part.start
            parents = tree.store.keys[first : first + len(part)].copy()  # the keys may move
            if (goal := problem.first_goal(parents)) is not None:
                return first + goal, False
            found, ways = problem.expand(parents)
            ways["parent"] += first
            ways["cost"] += tree.store.nodes["cost"][ways["parent"]]
            keys.append(found)
            edges.append(ways)
            count += len(found)
            each = CHILD_BYTES + 2 * (found.itemsize * problem.words + ways.itemsize)
            tree.make_room(min(self._width, count), count * each)
            context.expanded += len(parents)
            context.generated += len(found)
            context.check()
        self._keys, self._edges = np.concatenate(keys), np.concatenate(edges)
        self._candidates, self._count = np.empty(count, BEAM_CHILD), count
        self._candidates["total"] = self._edges["cost"] + tree.estimates(self._keys)
        return -1, False

    def _keep_new(self, rows: Array, full: int) -> None:
        keep_new(self._tree.store, self._keys[rows], self._edges[rows], full)
