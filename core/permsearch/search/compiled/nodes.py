"""What the compiled best-first and beam searches share: their nodes, and the nodes' estimates."""

import numpy as np

from permsearch.jit.arrays import Array
from permsearch.jit.threads import slices
from permsearch.model.context import Context
from permsearch.model.errors import MemoryLimitError
from permsearch.model.heuristic import Heuristic
from permsearch.permutation.pieces import Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.compiled.arrays import KEY_FIELD, TREE_NODE, TreeArrays
from permsearch.search.compiled.term_rules import as_terms, move_names, no_terms, term_rules
from permsearch.tables.keys.key_store import KeyStore
from permsearch.tables.numbering.numberings import Key

_MOST_NODES = (1 << 31) - 1  # a node's number has 32 bits
_LARGEST_ESTIMATE = 1 << 53  # beyond which the open list's keys, which are floats, lose digits
_CELL_BYTES = 12  # of the hash table, for each node
_LEAST_GROWTH = 1000  # nodes, so that a small search grows only a few times
# The states that are estimated between two checks of the limits: one by one, or as an array.
_ESTIMATED_IN_PYTHON, _ESTIMATED_IN_ARRAYS = 16, 1 << 14


class SearchTree:
    """A tree of distinct states that grows within the memory limit. Node 0 is the start.

    The states lie in a `KeyStore`, and their costs and parents in an array beside it.
    """

    def __init__(
        self, puzzle: PermutationPuzzle, start: Board, heuristic: Heuristic, context: Context
    ) -> None:
        self._puzzle, self._heuristic, self._context = puzzle, heuristic, context
        terms, key = as_terms(puzzle, heuristic), Key.of(puzzle.pieces)
        #: Whether the heuristic is a sum of terms, which kernels update from parent to child.
        #: If not, the caller has to fill in the `estimates` of new nodes.
        self.incremental = terms is not None
        self.rules, self.terms = term_rules(puzzle), (terms or no_terms(puzzle)).arrays
        if terms:
            excess = terms.excess(np.array([start]))[0]
        else:
            excess = min(heuristic(start), _LARGEST_ESTIMATE)
        self._keys = KeyStore(key.length // 8, context)
        self._keys.resize(1)
        keys, cells = self._keys.arrays
        keys[0] = np.frombuffer(key.pack(start), np.int64)  # it is indexed when the store grows
        self.store = TreeArrays(
            used=np.ones(1, np.int64),
            keys=keys,
            cells=cells,
            nodes=np.array([(0, excess, -1, -1)], TREE_NODE),
            fields=np.array(list(zip(key.mask, key.word, key.shift, strict=True)), KEY_FIELD),
            state=np.zeros(len(start), np.uint16),
        )
        self._claimed = 0
        self._node_bytes = key.length + TREE_NODE.itemsize + _CELL_BYTES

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
        # Let go of the old arrays first, so that the store can free them as it copies.
        nothing = np.empty(0, np.int64)
        self.store = self.store._replace(keys=nothing, cells=nothing)
        self._keys.count = self.count
        self._keys.resize(room)
        self.store.nodes.resize(room, refcheck=False)
        keys, cells = self._keys.arrays
        self.store = self.store._replace(keys=keys, cells=cells)

    def states(self, numbers: Array) -> Array:
        """The states of these nodes, as [node, slot]."""
        fields = self.store.fields
        words = self.store.keys[numbers][:, fields["word"]]
        states: Array = (words >> fields["shift"] & fields["mask"]).astype(np.uint16)
        return states

    def estimates(self, states: Array) -> Array:
        """[state]: the heuristic's values."""
        heuristic, values = self._heuristic, np.empty(len(states), np.int64)
        in_arrays = heuristic.compiled_databases and len(states) > _ESTIMATED_IN_PYTHON
        batch = _ESTIMATED_IN_ARRAYS if in_arrays else _ESTIMATED_IN_PYTHON
        for part in slices(len(states), batch):
            some = states[part.start : part.stop]
            found = heuristic.of_all(some) if in_arrays else Heuristic.of_all(heuristic, some)
            values[part.start : part.stop] = np.minimum(found, _LARGEST_ESTIMATE)
            self._context.check()
        return values

    def path(self, node: int) -> list[str]:
        """The moves from the start."""
        cases = []
        while node:
            _, _, node, case = self.store.nodes[node].item()
            cases.append(case)
        return move_names(self._puzzle, reversed(cases))
