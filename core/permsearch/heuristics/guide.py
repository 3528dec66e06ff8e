"""A set of pattern databases as one heuristic, for the python engine and for the kernel."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from permsearch.heuristics import samples, views
from permsearch.heuristics.patterns import Pattern
from permsearch.heuristics.views import View
from permsearch.kernels.arrays import Array, LookUps
from permsearch.kernels.intrinsics import LANES
from permsearch.model.context import Context
from permsearch.permutation.pieces import ANY, Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables import compiling, fields
from permsearch.tables.batches import read_entries
from permsearch.tables.fields import Field
from permsearch.tables.planning import plan

_MOST_LANES = 128
_MOST_DELTAS = 32 << 20  # bytes


class _Read(NamedTuple):
    """One database through one view. Its fields take the puzzle's own states."""

    pattern: Pattern
    view: View
    fields: list[Field]

    def bounds(self, states: Array) -> Array:
        indices = fields.indices(self.fields, states)
        codes = read_entries(self.pattern.entries.data, self.pattern.width, indices)
        return np.take(self.pattern.bounds, codes)


class _Stage(NamedTuple):
    """Look-ups that add. Stages combine by maximum."""

    reads: list[_Read]
    opens: bool = False
    closes: bool = False


class Guide:
    """The bound is the largest of the stages' sums."""

    def __init__(
        self, puzzle: PermutationPuzzle, patterns: Sequence[Pattern], context: Context
    ) -> None:
        self._puzzle, self._whole = puzzle, plan(puzzle, blocks=False)
        self._values = {pattern: self._value_table(pattern) for pattern in patterns}
        self._stages = list(self._choose_stages(patterns, context))
        self._reads = [read for stage in self._stages for read in stage.reads]
        self.exact = any(pattern.layout.size == self._whole.size for pattern in patterns)
        self.most_added = max((len(stage.reads) for stage in self._stages), default=1)
        terms = [field for read in self._reads for field in read.fields]
        self.lanes = -(-len(terms) // LANES) * LANES
        shape = puzzle.pieces.slots, compiling.value_count(puzzle.pieces), self.lanes
        self._weights = np.zeros(shape, np.uint16)
        for lane, field in enumerate(terms):
            self._weights[:, :, lane] = field.weights
        self._rows = np.arange(puzzle.pieces.slots)
        self.arrays = self._compile(terms, patterns)

    def _value_table(self, pattern: Pattern) -> Array:
        """[slot, value]: the value as the pattern's layout knows it."""
        pieces, rows = self._puzzle.pieces, pattern.projection.values()
        table = np.zeros((len(rows), compiling.value_count(pieces)), int)
        for orbit, row in enumerate(rows):
            table[orbit, : len(row)] = row
        return table[list(pieces.orbit_of)]

    def _choose_stages(self, patterns: Sequence[Pattern], context: Context) -> Iterator[_Stage]:
        """Every view of every table that tells something new on a sample, while lanes last."""
        puzzle, sample = self._puzzle, samples.scrambled(self._puzzle)
        values = compiling.value_count(puzzle.pieces)
        own = {pattern: fields.fields(pattern.layout, values) for pattern in patterns}
        families = [views.symmetric(puzzle)]
        if inverse := views.inverted(puzzle):
            families.append([inverse.then(view) for view in families[0]])
        added = [pattern for pattern in patterns if pattern.additive]
        sums = [added] * bool(added) + [[each] for each in patterns if not each.additive]
        changes = sum(len(case.moved) for case in puzzle.cases)
        lanes = min(_MOST_LANES, _MOST_DELTAS // (2 * values * max(1, changes)))
        known: set[bytes] = set()
        for number, summed in enumerate(sums):
            cost = sum(len(own[pattern]) for pattern in summed)
            room = max(1, lanes // (len(sums) - number) // max(1, cost))
            for family in families:
                stages: list[_Stage] = []
                kept = []
                for view, forward in zip(family, families[0], strict=True):
                    if len(stages) >= max(1, room // len(families)):
                        break
                    reads = [self._read(pattern, view, own[pattern]) for pattern in summed]
                    told = np.sum([read.bounds(sample) for read in reads], axis=0).tobytes()
                    if told not in known:
                        known.add(told)
                        stages.append(_Stage(reads))
                        kept.append(forward)
                    context.report("preparing the look-ups", None, len(known))
                lanes -= cost * len(stages)
                if stages and not summed[0].additive and self._solved_early(summed[0], kept):
                    stages[0] = stages[0]._replace(opens=True)
                    stages[-1] = stages[-1]._replace(closes=True)
                yield from stages

    def _read(self, pattern: Pattern, view: View, own: list[Field]) -> _Read:
        seen = view.slots, self._values[pattern][view.slots, view.values]
        return _Read(pattern, view, [Field(field.weights[seen], field.table) for field in own])

    def _seen(self, pattern: Pattern, view: View, state: Board) -> Board:
        return tuple(self._values[pattern][np.arange(len(state)), view.of(state)].tolist())

    def _solved_early(self, pattern: Pattern, kept: list[View]) -> bool:
        """Whether every state one move from the goal looks solved through one of the views."""
        goal, *others = self._puzzle.patterns
        if others or ANY in goal:
            return False
        solved = self._seen(pattern, kept[0], goal)
        return all(
            any(self._seen(pattern, view, near) == solved for view in kept)
            for _, near in self._puzzle.predecessors(goal)
        )

    def _compile(self, terms: list[Field], patterns: Sequence[Pattern]) -> LookUps:
        tables = {id(field.table): field.table for field in terms}
        starts = dict(zip(tables, np.cumsum([0, *map(len, tables.values())]), strict=False))
        firsts = np.cumsum([0, *(len(pattern.bounds) for pattern in patterns)])
        reads, stages, lane = [], [], 0
        for stage in self._stages:
            for pattern, _, own in stage.reads:
                table = pattern.entries.ctypes.data, pattern.width, pattern.layout.size - 1
                reads.append((lane, lane + len(own), *table, firsts[patterns.index(pattern)]))
                lane += len(own)
            span = len(reads) - len(stage.reads), len(reads)
            stages.append((*span, -(-lane // LANES), stage.opens, stage.closes))
        return LookUps(
            *self._deltas(),
            self._weights.shape[1],
            np.array([starts[id(field.table)] for field in terms], np.int64),
            np.concatenate([np.zeros(0, np.int64), *tables.values()]),
            np.array(reads, np.int64).reshape(-1, 6),
            np.array([bound for pattern in patterns for bound in pattern.bounds], np.int32),
            np.array(stages, np.int32).reshape(-1, 5),
        )

    def _deltas(self) -> tuple[Array, Array, Array]:
        """What moving each piece adds to the sums, modulo 2**16, for the pieces that matter."""
        steps, weights = compiling.forward_steps(self._puzzle), self._weights
        sources, deltas, first = [], [], [0]
        for case in range(len(steps.move_of)):
            rows = steps.changes[steps.first_change[case] : steps.first_change[case + 1]]
            for slot, source, twist in rows.tolist():
                if (delta := weights[slot, steps.turned[twist]] - weights[source]).any():
                    sources.append(source)
                    deltas.append(delta)
            first.append(len(sources))
        rows = np.concatenate(
            [*deltas, np.zeros((1, self.lanes), np.uint16)]
        )  # the last adds nothing
        vectors = rows.reshape(len(rows), self.lanes // LANES, LANES).transpose(1, 0, 2)
        flat = np.ascontiguousarray(vectors).reshape(len(vectors), len(rows) * LANES)
        return np.array(first, np.int32), np.array(sources, np.int32), flat

    def admits(self, state: Board) -> bool:
        """Whether all tables hold `state` and its descendants. If not, it is unsolvable."""
        return self._whole.index(state) is not None and all(
            read.pattern.layout.index(self._seen(read.pattern, read.view, state)) is not None
            for read in self._reads
        )

    def sums(self, state: Board) -> Array:
        """The sum of each field."""
        found: Array = self._weights[self._rows, state].sum(axis=0, dtype=np.uint16)
        return found

    def estimate(self, state: Board) -> int:
        """The lower bound for a state that the guide `admits`: the kernel's reference."""
        arrays = self.arrays
        keys = arrays.field_starts + self.sums(state)[: len(arrays.field_starts)]
        terms, best, least = iter(arrays.field_tables[keys].tolist()), 0, 0
        for stage in self._stages:
            total = 0
            for pattern, _, own in stage.reads:
                byte, bit = divmod(sum(islice(terms, len(own))) * pattern.width, 8)
                code = int.from_bytes(pattern.entries.data[byte : byte + 2], "little") >> bit
                total += pattern.bounds[code & (1 << pattern.width) - 1]
            least = total if stage.opens else min(least, total)
            best = max(best, total, least + 1 if stage.closes and least else 0)
        return best
