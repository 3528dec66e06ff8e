"""What the compiled best-first and beam searches share: their nodes, and the nodes' estimates."""

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.jit.threads import slices
from permsearch.model.context import Context
from permsearch.model.errors import MemoryLimitError
from permsearch.model.heuristic import Heuristic
from permsearch.model.result import Result
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.compiled.arrays import KEY_FIELD, TREE_NODE, TreeArrays
from permsearch.search.compiled.nodes_kernel import make_states, rehash
from permsearch.search.compiled.rule_arrays import as_terms, move_names, no_terms, rule_arrays
from permsearch.tables.numbering.numberings import Key

_MOST_NODES = (1 << 31) - 1  # a node's number has 32 bits
_LARGEST_ESTIMATE = 1 << 53  # beyond which the open list's keys, which are floats, lose digits
_CELLS_A_NODE = 1.5  # so that the hash table is at most two thirds full
_LEAST_GROWTH = 1000  # nodes, so that a small search grows only a few times
_INDEXED_WORDS = 1 << 19  # in one call: some ms
# The states that are estimated between two checks of the limits: one by one, or as an array.
_ESTIMATED_IN_PYTHON, _ESTIMATED_IN_ARRAYS = 16, 1 << 14


class SearchTree:
    """A tree of distinct states that grows within the memory limit. Node 0 is the start.

    It shares `KeyStore`'s hash table code, but grows its arrays in place. Growing as `KeyStore`
    does made an A* search of 70,000 children a third slower.
    """

    def __init__(
        self, puzzle: PermutationPuzzle, start: Board, heuristic: Heuristic, context: Context
    ) -> None:
        self._puzzle, self._heuristic, self._context = puzzle, heuristic, context
        terms, key = as_terms(puzzle, heuristic), Key.of(puzzle.pieces)
        #: Whether the heuristic is a sum of terms, which kernels update from parent to child.
        #: If not, the caller has to fill in the `estimates` of new nodes.
        self.incremental = terms is not None
        self.rules, self.terms = rule_arrays(puzzle), (terms or no_terms(puzzle)).arrays
        if terms:
            excess = terms.excess(np.array([start]))[0]
        else:
            excess = min(heuristic(start), _LARGEST_ESTIMATE)
        self.store = TreeArrays(
            used=np.ones(1, np.int64),
            keys=np.frombuffer(key.pack(start), np.int64).reshape(1, -1).copy(),
            cells=np.zeros(0, np.int64),
            nodes=np.array([(0, excess, -1, -1)], TREE_NODE),
            fields=np.array(list(zip(key.mask, key.word, key.shift, strict=True)), KEY_FIELD),
            state=np.zeros(len(start), np.uint16),
        )
        self._claimed = 0
        self._node_bytes = key.length + TREE_NODE.itemsize + int(8 * _CELLS_A_NODE)

    @property
    def count(self) -> int:
        """How many nodes there are."""
        return int(self.store.used[0])

    def make_room(self, more: int, elsewhere: int) -> None:
        """Make room for `more` nodes. The search holds another `elsewhere` bytes besides them."""
        context, needed, room = self._context, self.count + more + 1, len(self.store.nodes)
        if needed > _MOST_NODES:
            raise MemoryLimitError(f"the search can hold only {_MOST_NODES:,} states")
        if needed > room:
            affordable = (context.spare_memory - elsewhere) // self._node_bytes
            room = max(
                needed + needed // 16, min(2 * needed + _LEAST_GROWTH, (needed + affordable) // 2)
            )
            room = min(room, _MOST_NODES)
        if (size := room * self._node_bytes + elsewhere) > self._claimed:
            context.require(size, "the search")
            self._claimed = size
        if room > len(self.store.nodes):
            self._grow(room)

    def _grow(self, room: int) -> None:
        """Resize the arrays in place, to avoid holding two copies, and rebuild the hash table."""
        store = self.store = self.store._replace(
            cells=np.zeros(int(room * _CELLS_A_NODE) + 1, np.int64)
        )
        words = store.keys.shape[1]
        step = max(_INDEXED_WORDS * 16 // words, room // 16)
        for size in [*range(len(store.nodes) + step, room, step), room]:
            store.keys.resize((size, words), refcheck=False)
            store.nodes.resize(size, refcheck=False)
            self._context.check()
        for part in slices(self.count, max(1, _INDEXED_WORDS // words)):
            rehash(store, part.start, part.stop)
            self._context.check()

    def estimates(self, children: Array) -> Array:
        """[child]: the heuristic's values, for records that have a `parent` and a `case`."""
        heuristic, values = self._heuristic, np.empty(len(children), np.int64)
        in_arrays = heuristic.compiled_databases and len(children) > _ESTIMATED_IN_PYTHON
        batch = _ESTIMATED_IN_ARRAYS if in_arrays else _ESTIMATED_IN_PYTHON
        for part in slices(len(children), batch):
            some = children[part.start : part.stop]
            states = np.empty((len(some), len(self.store.state)), np.uint16)
            parents, cases = some["parent"].copy(), some["case"].copy()
            make_states(self.rules.steps, self.store, parents, cases, states)
            found = heuristic.of_all(states) if in_arrays else Heuristic.of_all(heuristic, states)
            values[part.start : part.stop] = np.minimum(found, _LARGEST_ESTIMATE)
            self._context.check()
        return values

    def solution(self, node: int) -> Result:
        """The way from the start to a goal's `node`. It is optimal if it meets the lower bound."""
        cases, cheapest = [], int(self.store.nodes["cost"][node]) <= self._context.lower_bound
        while node:
            _, _, node, case = self.store.nodes[node].item()
            cases.append(case)
        return self._context.solved(move_names(self._puzzle, reversed(cases)), cheapest)
