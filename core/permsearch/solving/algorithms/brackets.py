"""Writing a sequence as cubers do: `[A, B]` for A B A' B', `[A: B]` for A B A', and `(A)3`."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from permsearch.permutation.cases import inverse, then
from permsearch.permutation.puzzle import PermutationPuzzle

Word = tuple[str, ...]
_LONGEST_PLAIN = 3  # moves, which people read at a glance
_LONGEST_COMMUTATOR = 40  # moves; the search for halves takes cubic time


class Written(NamedTuple):
    """A sequence's `text`, and how many `moves` that names."""

    moves: int
    text: str


class Brackets:
    """Finds short ways to write sequences of one puzzle's moves.

    Moves may merge or cancel where the parts meet: `[R': [F, R' B2 R]]` ends in `R2`.
    """

    def __init__(self, puzzle: PermutationPuzzle) -> None:
        self._pieces = puzzle.pieces
        self._cases = {move.name: frozenset(move.cases) for move in puzzle.moves}
        self._names = {cases: name for name, cases in reversed(self._cases.items())}
        self._undo = {
            name: undo
            for name, cases in self._cases.items()
            if (undo := self._names.get(frozenset(inverse(c, self._pieces) for c in cases)))
        }
        self._relation = cache(self._find_relation)

    def write(self, names: Sequence[str]) -> Written:
        """The form that names the fewest moves."""
        word = tuple(names)
        plain = Written(len(word), " ".join(word))
        if len(word) <= _LONGEST_PLAIN:
            return plain
        forms = [plain, *self._powers(word)]
        if self._undo.keys() >= set(word):
            forms += [*self._commutators(word), *self._conjugates(word)]
        return min(forms, key=lambda form: form.moves)

    def _powers(self, word: Word) -> Iterator[Written]:
        for period in range(2, len(word) // 2 + 1):
            if word == word[:period] * (len(word) // period):
                moves, text = self.write(word[:period])
                enclosed = text if text[0] + text[-1] == "[]" else f"({text})"
                yield Written(moves, f"{enclosed}{len(word) // period}")
                return

    def _conjugates(self, word: Word) -> Iterator[Written]:
        """`[A: B]` for each prefix A, as long as conjugating by its next move shortens B."""
        core = word
        for count, name in enumerate(word, 1):
            if len(shorter := self._conjugated(core, name)) >= len(core):
                return
            core = shorter
            inner = [Written(len(core), " ".join(core)), *self._powers(core)]
            for moves, text in [*inner, *self._commutators(core)]:
                yield Written(count + moves, f"[{' '.join(word[:count])}: {text}]")

    def _commutators(self, word: Word) -> Iterator[Written]:
        """`[A, B]` for each prefix A, if conjugating the rest by its own prefix B gives A'."""
        if len(word) > _LONGEST_COMMUTATOR:
            return
        for split in range(1, len(word) // 2 + 1):
            first, rest = word[:split], word[split:]
            core = rest
            for count, name in enumerate(rest[: len(word) // 2], 1):
                core = self._conjugated(core, name)
                if len(core) == split and not self._joined(core, first):
                    left, right = self._half(first), self._half(rest[:count])
                    yield Written(split + count, f"[{left}, {right}]")
                    break

    def _half(self, word: Word) -> str:
        """People read `R U R'` at a glance, so only a long half gets brackets of its own."""
        return self.write(word).text if len(word) > 2 * _LONGEST_PLAIN else " ".join(word)

    def _conjugated(self, word: Word, name: str) -> Word:
        """`name' word name`, simplified."""
        front = self._joined(word[::-1], [self._undo[name]])[::-1]
        return self._joined(front, [name])

    def _joined(self, word: Word, more: Sequence[str]) -> Word:
        """`word` and then `more`. A new move merges with an earlier one across commuting moves."""
        names = list(word)
        for name in more:
            for place in reversed(range(len(names))):
                merged, commute = self._relation(names[place], name)
                if merged is not None or not commute:
                    break
            if names and merged is not None:
                names[place : place + 1] = merged
            else:
                names.append(name)
        return tuple(names)

    def _find_relation(self, one: str, other: str) -> tuple[Word | None, bool]:
        """The one move or none that two moves merge into, else None; and whether they commute.

        Only turns of the same slots merge.
        """
        if self._undo.get(one) == other:
            return (), True
        first, second, *rest = *self._cases[one], *self._cases[other]
        if rest or first.guard or second.guard:
            return None, False
        both = then(first, second, self._pieces)
        if both != then(second, first, self._pieces):
            return None, False
        name = self._names.get(frozenset([both]))
        return ((name,) if name and first.moved == second.moved == both.moved else None), True
