"""A set of pattern databases as one heuristic, for the python engine and for the kernel."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from permsearch.heuristics import samples, views
from permsearch.heuristics.patterns import IMPOSSIBLE, Pattern
from permsearch.heuristics.views import View
from permsearch.kernels.arrays import Array, LookUps
from permsearch.kernels.intrinsics import LANES
from permsearch.model.context import Context
from permsearch.permutation.cases import inverse
from permsearch.permutation.moves import action
from permsearch.permutation.pieces import ANY, Board
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.tables import compiling, fields
from permsearch.tables.batches import read_entries
from permsearch.tables.fields import Field
from permsearch.tables.planning import plan

_MOST_LANES = 64
_MOST_STAGES = 30  # each has a bit in a 32-bit mask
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
    unchanged: frozenset[int] = frozenset()  # the cases that cannot change their sum
    family: int = 0  # if above 0, one of that many stages, ending here, is solved a move early


class Guide:
    """The bound is the largest of the stages' sums."""

    def __init__(
        self, puzzle: PermutationPuzzle, patterns: Sequence[Pattern], context: Context
    ) -> None:
        self._puzzle, self._whole = puzzle, plan(puzzle, blocks=False)
        self._values = {pattern: self._value_table(pattern) for pattern in patterns}
        self._stages = list(islice(self._choose_stages(patterns, context), _MOST_STAGES))
        self._reads = [read for stage in self._stages for read in stage.reads]
        self.exact = any(pattern.layout.size == self._whole.size for pattern in patterns)
        # With one full goal, an abstraction keeps apart no more than the puzzle's own layout does.
        self._split = len(puzzle.patterns) > 1 or ANY in puzzle.patterns[0]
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
        """The views that tell something new on a sample, inverse ones first."""
        puzzle, sample = self._puzzle, samples.scrambled(self._puzzle)
        values = compiling.value_count(puzzle.pieces)
        report = partial(context.report, "preparing the look-ups", None, 0)
        own = {pattern: fields.fields(pattern.layout, values, report) for pattern in patterns}
        symmetric, inverted = views.symmetric(puzzle), views.inverted(puzzle)
        families = [inverted, None] if inverted else [None]
        added = [pattern for pattern in patterns if pattern.additive]
        sums = [added] * bool(added) + [[each] for each in patterns if not each.additive]
        changes = sum(len(case.moved) for case in puzzle.cases)
        lanes = min(_MOST_LANES, _MOST_DELTAS // (2 * values * max(1, changes)))
        known: set[bytes] = set()
        for number, summed in enumerate(sums):
            cost = max(1, sum(len(own[pattern]) for pattern in summed))
            # Later tables see only survivors, and more views of them cost more than they cut off.
            room = 1 if number else max(1, lanes // cost // len(families))
            for first in families:
                stages: list[_Stage] = []
                idle: list[frozenset[int]] = []
                for view in symmetric:
                    if len(stages) == room:
                        break
                    through = first.then(view) if first else view
                    reads = [self._read(pattern, through, own[pattern]) for pattern in summed]
                    told = np.sum([read.bounds(sample) for read in reads], axis=0).tobytes()
                    if told not in known:
                        known.add(told)
                        idle.append(self._idle_cases(summed[0], view))
                        stages.append(_Stage(reads, idle[-1] if first else frozenset()))
                    report()
                if stages and len(frozenset[int]().union(*idle)) == len(puzzle.cases) > 0:
                    stages[-1] = stages[-1]._replace(family=len(stages))
                yield from stages

    def _read(self, pattern: Pattern, view: View, own: list[Field]) -> _Read:
        seen = view.slots, self._values[pattern][view.slots, view.values]
        return _Read(pattern, view, [Field(field.weights[seen], field.table) for field in own])

    def _seen(self, pattern: Pattern, view: View, state: Board) -> Board:
        return tuple(self._values[pattern][np.arange(len(state)), view.of(state)].tolist())

    def _idle_cases(self, pattern: Pattern, view: View) -> frozenset[int]:
        """The cases that, as a solution's last move, find the abstraction already solved.

        If every case is idle in one of some views, then one of those is solved a move early. And
        an inverse position gains its moves at the goal's end, so an idle case keeps its entry.
        """
        pieces, (goal, *others) = self._puzzle.pieces, self._puzzle.patterns
        if others or ANY in goal or pattern.additive:
            return frozenset()
        solved = self._seen(pattern, view, goal)
        before = (action(inverse(case, pieces), pieces)(goal) for case in self._puzzle.cases)
        return frozenset(
            n for n, near in enumerate(before) if self._seen(pattern, view, near) == solved
        )

    def _compile(self, terms: list[Field], patterns: Sequence[Pattern]) -> LookUps:
        tables = {id(field.table): field.table for field in terms}
        starts = dict(zip(tables, np.cumsum([0, *map(len, tables.values())]), strict=False))
        firsts = np.cumsum([0, *(len(pattern.bounds) for pattern in patterns)])
        reads, stages, lane = [], [], 0
        unchanged = np.zeros(len(self._puzzle.cases), np.int32)
        for number, stage in enumerate(self._stages):
            unchanged[list(stage.unchanged)] |= 1 << number
            family = (1 << stage.family) - 1 << number + 1 - stage.family
            for pattern, _, own in stage.reads:
                table = pattern.entries.ctypes.data, pattern.width, pattern.layout.size - 1
                reads.append((lane, lane + len(own), *table, firsts[patterns.index(pattern)]))
                lane += len(own)
            leading = patterns[0] in (read.pattern for read in stage.reads)
            reach = IMPOSSIBLE if leading else stage.reads[0].pattern.reach
            span = len(reads) - len(stage.reads), len(reads)
            stages.append((*span, -(-lane // LANES), reach, family))
        return LookUps(
            *self._deltas(),
            self._weights.shape[1],
            np.array([starts[id(field.table)] for field in terms], np.int64),
            np.concatenate([np.zeros(0, np.int64), *tables.values()]),
            np.array(reads, np.int64).reshape(-1, 6),
            np.array([bound for pattern in patterns for bound in pattern.bounds], np.int32),
            np.array(stages, np.int32).reshape(-1, 5),
            unchanged,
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
        rows = np.concatenate([np.zeros((0, self.lanes), np.uint16), *deltas])
        vectors = rows.reshape(len(rows), self.lanes // LANES, LANES).transpose(1, 0, 2)
        flat = np.ascontiguousarray(vectors).reshape(len(vectors), len(rows) * LANES)
        return np.array(first, np.int32), np.array(sources, np.int32), flat

    def admits(self, state: Board) -> bool:
        """Whether all tables hold `state` and its descendants. If not, it is unsolvable."""
        return self._whole.index(state) is not None and all(
            read.pattern.layout.index(self._seen(read.pattern, read.view, state)) is not None
            for read in self._reads
            if self._split
        )

    def rules_out(self, state: Board) -> bool:
        """Whether the tables prove `state` unsolvable."""
        return not self.admits(state) or self.estimate(state) >= IMPOSSIBLE

    def sums(self, state: Board) -> Array:
        """The sum of each field."""
        found: Array = self._weights[self._rows, state].sum(axis=0, dtype=np.uint16)
        return found

    def estimate(self, state: Board) -> int:
        """The lower bound for a state that the guide `admits`: the kernel's reference."""
        arrays = self.arrays
        keys = arrays.field_starts + self.sums(state)[: len(arrays.field_starts)]
        terms, totals, best = iter(arrays.field_tables[keys].tolist()), [], 0
        for stage in self._stages:
            total = 0
            for pattern, _, own in stage.reads:
                byte, bit = divmod(sum(islice(terms, len(own))) * pattern.width, 8)
                code = int.from_bytes(pattern.entries.data[byte : byte + 2], "little") >> bit
                total += pattern.bounds[code & (1 << pattern.width) - 1]
            totals.append(total)
            least = min(totals[-stage.family :]) if stage.family else 0
            best = max(best, total, least and least + 1)
        return best
