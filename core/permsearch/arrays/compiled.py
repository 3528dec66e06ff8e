"""A puzzle's functions in machine code, and what they give for packed keys."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any, NoReturn

import numpy as np

from permsearch.arrays import compiled_kernel as kernels
from permsearch.arrays.compiled_kernel import EDGE, FIELD, Call
from permsearch.arrays.rules import ArrayRules, Slots
from permsearch.jit.arrays import Array
from permsearch.jit.user_code import Arguments, entry_address
from permsearch.model.context import Context
from permsearch.model.errors import InputError
from permsearch.tables.keys.keyset import KeySet
from permsearch.tables.rules_check import digest_of

_NO_EDGES = np.empty(0, EDGE)
_SLOTS_A_CALL = 4_000_000  # of children, between two checks of the limits: some ms


class CompiledRules:
    """A puzzle's rule, compiled as it is now. Raises NotCompilableError if it cannot be."""

    def __init__(self, rules: ArrayRules) -> None:
        self.rules, key = rules, rules.key
        self._fields = np.array(
            [*zip(rules.values, key.mask, key.word, key.shift, strict=True)], FIELD
        )
        self._held: list[Arguments] = []  # since kernels know them only by their addresses
        self.moves, self.words = len(rules.names), key.length // 8
        self.expansions_a_call = max(1, _SLOTS_A_CALL // (self.moves * (len(rules.values) + 16)))
        entry = kernels.all_moves if rules.yields else kernels.one_move
        self.call = self.compile(entry, [rules.apply, rules.cost or kernels.unit_cost], rules.args)

    def compile(
        self, entry: Callable[..., Any], functions: list[Any], args: tuple[Any, ...]
    ) -> Call:
        """The call of an `entry` for some functions of the puzzle."""
        self._held.append(arguments := Arguments(args))
        address = entry_address(entry, functions, arguments, digest_of(functions))
        return Call(address, arguments.address, self.moves, self._fields)

    def states(self, keys: Array) -> Array:
        """[key, slot]."""
        fields = self._fields
        states: Array = keys[:, fields["word"]] >> fields["shift"] & fields["mask"]
        return states

    def children(self, parents: Array, found: Array, edges: Array = _NO_EDGES) -> int:
        """Write the children's keys in order, and their `edges` if asked. Returns their number."""
        if (count := kernels.children(self.call, parents, found, edges)) < 0:
            self.explain(parents, self.rules.steps)
        return count

    def expand(self, parents: Array) -> tuple[Array, Array]:
        """The keys and the edges of all children."""
        room = len(parents) * self.moves
        found, edges = np.empty((room, self.words), np.int64), np.empty(room, EDGE)
        count = self.children(parents, found, edges)
        return found[:count].copy(), edges[:count].copy()

    def explain(self, keys: Array, in_python: Callable[[Slots], Any]) -> NoReturn:
        """Machine code has failed at one of these keys. Run `in_python` to raise the cause."""
        for state in self.states(keys).tolist():
            in_python(tuple(state))
        raise InputError(
            "the puzzle's functions fail when compiled, and not in Python: look for a division by "
            "zero or a number beyond 64 bits, or use the python engine"
        )

    def names(self, path: Array) -> list[str]:
        """The cheapest moves between the keys of a path, as the rule in Python names them."""
        states, names = list(map(tuple, self.states(path).tolist())), []
        for state, after in pairwise(states):
            steps = [step for step in self.rules.steps(state) if step[1] == after]
            if not steps:
                raise InputError(
                    f"the rule leads from {state} to {after} when compiled, but not in Python: "
                    "look for a number that overflows, such as one from an array of bytes"
                )
            names.append(min(steps, key=lambda step: step[2:])[0])
        return names

    def key_set(self, roots: Iterable[Slots], context: Context) -> KeySet:
        """The breadth-first levels from the `roots`."""
        return KeySet(self.rules.key, self.children, self.moves, roots, context)
