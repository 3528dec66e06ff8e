"""The entries into which a puzzle's functions are compiled, and the calls of them.

An entry takes packed keys, and unpacks each for the user's function. The layout of a key and the
puzzle's `args` are data, so one entry serves every level. It returns -1 if the function has raised,
or has given a value that it may not. The caller then finds the cause in Python.
"""

import math
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np

from permsearch.jit.arrays import Array, Longs1, Longs2, record
from permsearch.jit.intrinsics import lowest_bit
from permsearch.jit.options import Typed, inlined
from permsearch.jit.user_code import COMPARED, call_at, differing, on_stack
from permsearch.model.heuristic import NOISE

#: Where a slot's value lies in a key, and how many values it may have.
FIELD = record(values=np.uint64, mask=np.int64, word=np.int32, shift=np.int32)
#: How a child came about: `parent` is a row among the parents.
EDGE = record(cost=np.float64, parent=np.int64)
Fields = Annotated[Array, FIELD, 1]
Edges = Annotated[Array, EDGE, 1]
Floats1 = Annotated[Array, "float64", 1]


class Call(NamedTuple):
    """One compiled function of a puzzle."""

    entry: int  # its address, or 0 for a function that is always 0
    args: int  # the address of its further arguments
    moves: int
    fields: Fields  # [slot]


class Calls(NamedTuple):
    """A puzzle's compiled functions, and room for what they give for one node's children."""

    children: Call
    is_goal: Call
    heuristic: Call
    whole: int  # if set, all costs are whole, and so an estimate is rounded up
    edges: Edges  # [move]
    values: Floats1  # [move]


@inlined
def _unpack(fields: Fields, keys: Longs2, row: int, state: Longs1) -> None:
    for slot in range(len(state)):
        state[slot] = keys[row, fields[slot].word] >> fields[slot].shift & fields[slot].mask


@inlined
def _begin(fields: Fields, keys: Longs2, row: int, state: Longs1, child: Longs1) -> None:
    for slot in range(len(state)):
        value = keys[row, fields[slot].word] >> fields[slot].shift & fields[slot].mask
        state[slot] = child[slot] = value


@inlined
def _changed(child: Longs1, state: Longs1, first: int) -> int:
    """As bits: which of the 64 slots from `first` on differ."""
    bits, slot = differing(child, state, first), first + COMPARED
    while slot < min(len(state), first + 64):
        bits |= differing(child, state, slot) << slot - first
        slot += COMPARED
    return int(bits)


@inlined
def _restore(child: Longs1, state: Longs1) -> None:
    for slot in range(len(state)):
        child[slot] = state[slot]


@inlined
def _rewrite(fields: Fields, child: Longs1, state: Longs1, key: Longs1, slot: int) -> bool:
    """Carry one slot's change over to `key`, and undo it. False if its value is not allowed."""
    field, value = fields[slot], child[slot]
    key[field.word] ^= (value ^ state[slot]) << field.shift
    child[slot] = state[slot]
    return bool(np.uint64(value) < field.values)


@inlined
def _pack(fields: Fields, child: Longs1, state: Longs1, parent: Longs1, key: Longs1) -> bool:
    """Write the `key` of `child`, which becomes `state` again. False if a value is not allowed.

    A move changes few slots, so only those are rewritten in the `parent`'s key.
    """
    key[0], first = parent[0], 0
    for word in range(1, len(key)):
        key[word] = parent[word]
    if len(state) < COMPARED:  # a vector would have to wait until the rule's writes are done
        for slot in range(len(state)):
            if child[slot] != state[slot] and not _rewrite(fields, child, state, key, slot):
                return False
        return True
    while first < len(state):
        bits = _changed(child, state, first)
        while bits:
            if not _rewrite(fields, child, state, key, first + lowest_bit(bits)):
                return False
            bits &= bits - 1
        first += 64
    return True


def one_move(read_args: Any, apply: Any, cost: Any) -> Callable[..., int]:
    """The entry for a rule that is asked about each move."""

    def entry(call: Call, parents: Longs2, found: Longs2, edges: Edges) -> int:
        args, count = read_args(call.args), 0
        state, child = on_stack(len(call.fields)), on_stack(len(call.fields))
        for parent in range(len(parents)):
            _begin(call.fields, parents, parent, state, child)
            for move in range(call.moves):
                legal = apply(child, move, *args)
                if legal is None:
                    return -1
                if not legal:
                    _restore(child, state)
                    continue
                if not _pack(call.fields, child, state, parents[parent], found[count]):
                    return -1
                if len(edges):
                    edges[count].cost, edges[count].parent = cost(child, move, *args), parent
                    _restore(child, state)
                count += 1
        return count

    return entry


def all_moves(read_args: Any, apply: Any, cost: Any) -> Callable[..., int]:
    """The entry for a rule that yields its legal moves."""

    def entry(call: Call, parents: Longs2, found: Longs2, edges: Edges) -> int:
        args, count = read_args(call.args), 0
        state, child = on_stack(len(call.fields)), on_stack(len(call.fields))
        last_parent = on_stack(call.moves)  # for which each move was yielded
        for move in range(call.moves):
            last_parent[move] = -1
        for parent in range(len(parents)):
            _begin(call.fields, parents, parent, state, child)
            for move in apply(child, *args):
                if not 0 <= move < call.moves or last_parent[move] == parent:
                    return -1
                last_parent[move] = parent
                if not _pack(call.fields, child, state, parents[parent], found[count]):
                    return -1
                if len(edges):
                    edges[count].cost, edges[count].parent = cost(child, move, *args), parent
                    _restore(child, state)
                count += 1
        return count

    return entry


def is_listed(state: Longs1, goals: Longs2) -> bool:
    """The goal test of a puzzle that lists its goals: a binary search among their sorted rows."""
    first, end = 0, len(goals)
    while first < end:
        middle, slot = (first + end) // 2, 0
        while slot < len(state) and state[slot] == goals[middle, slot]:
            slot += 1
        if slot == len(state):
            return True
        first, end = (first, middle) if state[slot] < goals[middle, slot] else (middle + 1, end)
    return False


def unit_cost(state: Longs1, move: int, *args: Any) -> int:
    """The cost of a move, in a puzzle that gives none."""
    return 1


def of_state(read_args: Any, function: Any) -> Callable[..., int]:
    """The entry for a goal test or a heuristic."""

    def entry(call: Call, keys: Longs2, values: Floats1) -> int:
        args, state = read_args(call.args), on_stack(len(call.fields))
        for row in range(len(keys)):
            _unpack(call.fields, keys, row, state)
            values[row] = function(state, *args)
        return 0

    return entry


@inlined
def make_children(call: Call, parents: Longs2, found: Longs2, edges: Edges) -> int:
    """Write the children's keys in order, and their `edges` unless that is empty.

    Returns how many there are, or -1. There must be room for every move of each parent.
    """
    count: int = call_at(call.entry, (call, parents, found, edges))
    for row in range(min(count, len(edges))):
        if not 0 <= edges[row].cost < math.inf:
            return -1
    return count


@inlined
def goal_row(calls: Calls, keys: Longs2, scratch: Floats1) -> int:
    """The first row of `keys` that is a goal, or else their number. It is -1 if the test fails."""
    if call_at(calls.is_goal.entry, (calls.is_goal, keys, scratch)) < 0:
        return -1
    row = 0
    while row < len(keys) and not scratch[row]:
        row += 1
    return row


@inlined
def estimate(calls: Calls, keys: Longs2, values: Floats1) -> bool:
    """Write the heuristic's values, and say whether they are all valid."""
    call = calls.heuristic
    if call.entry and call_at(call.entry, (call, keys, values)) < 0:
        return False
    for row in range(len(keys)):
        value = values[row] if call.entry else 0.0
        if not 0 <= value < math.inf:
            return False
        values[row] = np.ceil(value - NOISE) if calls.whole else value
    return True


@Typed
def children(call: Call, parents: Longs2, found: Longs2, edges: Edges) -> int:
    """`make_children`, for callers in Python."""
    return make_children(call, parents, found, edges)


@Typed
def first_goal(calls: Calls, keys: Longs2, scratch: Floats1) -> int:
    """`goal_row`, for callers in Python."""
    return goal_row(calls, keys, scratch)


@Typed
def estimates(calls: Calls, keys: Longs2, values: Floats1) -> bool:
    """`estimate`, for callers in Python."""
    return estimate(calls, keys, values)
