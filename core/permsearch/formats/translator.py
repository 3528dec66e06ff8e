"""Other programs' notations for a state, turned into ours: scramble blocks and KPuzzle patterns."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Any

from permsearch.formats.blocks import Rows, WordReader, read_block
from permsearch.formats.input import notice
from permsearch.formats.values import list_of, load_json, optional_row, required, table
from permsearch.model.bounds import MAX_SEQUENCE, at_most
from permsearch.model.errors import InputError, excerpt, suggestion
from permsearch.model.text import Line, require_unicode, text_lines, uncommented
from permsearch.permutation.notation.definition import about
from permsearch.permutation.pieces import Orbit, Pieces
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.permutation.tokens import Token, write_tokens

OPEN_LABEL = "255"  # what twsearch makes of a ? among the labels
ENTRIES = ("Scramble", "ScrambleState", "StartState", "ScrambleAlg", "CPOS", "RandomScramble")
#: The commands of ksolve+ that govern the entries after them.
SETTINGS = ("QTM", "HTM", "Slack", "MaxDepth", "MoveLimits")
KEYWORDS = {word.lower(): word for word in [*ENTRIES, *SETTINGS]}
_FOREIGN = re.compile(rf"\s*(?:(\{{)\s*\"|(?:{'|'.join(ENTRIES)})\s)", re.IGNORECASE)
_DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase
_PATTERN_KEYS = ("pieces", "permutation", "orientation", "orientationMod")
#: cubing.js saves a KPattern together with its puzzle, or with that puzzle's name.
_WRAPPER_KEYS = ("patternData", "kpuzzle", "experimentalPuzzleName")


def is_foreign(text: str) -> bool:
    """Whether `text` is a scramble block or a KPuzzle pattern, comments before it aside."""
    if "#" in text or not text.isascii():
        text = "\n".join(line for _, line in text_lines(text))
    return bool(_FOREIGN.match(text))


def is_pattern(data: dict[str, Any], puzzle: object) -> bool:
    """Whether a JSON object is a KPuzzle pattern of `puzzle`, perhaps with its orbits misspelt."""
    if not isinstance(puzzle, PermutationPuzzle):
        return False
    orbits = [rows for rows in data.values() if type(rows) is dict and rows.keys() & _PATTERN_KEYS]
    named = "patternData" in data or puzzle.pieces.orbits[0].name in data
    return named or 0 < len(orbits) == len(data)


def pattern_tokens(
    data: object, orbits: Sequence[Orbit], label: Callable[[int, int], str]
) -> list[Token]:
    """The state in a KPuzzle pattern. `label` names a piece by its orbit's number and its own."""
    if isinstance(data, dict) and "orbits" in data and "moves" in data:
        raise InputError("this is the definition of a puzzle, not a pattern")
    if isinstance(data, dict) and "patternData" in data.keys() - {orbit.name for orbit in orbits}:
        data = table(data, _WRAPPER_KEYS, "the pattern")["patternData"]
    pattern = table(data, [*(orbit.name for orbit in orbits), "$schema"], "the pattern")
    tokens = []
    for number, orbit in enumerate(orbits):
        rows = table(required(pattern, orbit.name), _PATTERN_KEYS, orbit.name)
        with about(orbit.name):
            pieces = list_of(required(rows, "pieces", "permutation"), int, "pieces", orbit.size)
            twists = optional_row(rows, "orientation", orbit.size)
            moduli = [
                own or orbit.modulus for own in optional_row(rows, "orientationMod", orbit.size)
            ]
            if min(*pieces, *moduli) < 0:
                raise InputError("only a twist may be negative")
        twists = [twist % orbit.modulus if twist < 0 else twist for twist in twists]
        # Pieces with one number but different moduli can be told apart, so their labels differ.
        finest = dict(sorted(zip(pieces, moduli, strict=True)))
        tokens += [
            Token(label(number, piece) + f"m{modulus}" * (modulus != finest[piece]), twist, modulus)
            for piece, twist, modulus in zip(pieces, twists, moduli, strict=True)
        ]
    return tokens


class Translator:
    """Reads a state in another program's notation. As a puzzle's `read`, it passes ours through.

    Files number pieces from 0 or from 1, and the puzzle's labels count from `base`. Labels that
    are not numbers count by their rank. Nothing is checked here that the puzzle will check: a
    goal may merge labels.
    """

    puzzle: PermutationPuzzle  # set once the puzzle, which holds this translator, exists

    def __init__(self, base: int, wrapping: bool = False) -> None:
        self.base, self.wrapping = base, wrapping

    @classmethod
    def of(cls, puzzle: PermutationPuzzle) -> Translator:
        """The translator of the file that `puzzle` came from, or one that fits its labels."""
        if isinstance(puzzle.read, Translator):
            return puzzle.read
        translator = cls(0 if any("0" in labels for labels in puzzle.pieces.labels) else 1)
        translator.puzzle = puzzle
        return translator

    def native(self, puzzle: PermutationPuzzle, given: str | WordReader | dict[str, Any]) -> str:
        """A foreign text, a scramble file's entry or a parsed pattern, as `puzzle` reads it."""
        if isinstance(given, WordReader):
            tokens = self.entry(given)
        else:
            tokens = self.tokens(given) if isinstance(given, str) else self.pattern(given)
        plain = puzzle.read in (None, self)  # then the labels stay unchecked, and can be a goal
        return write_tokens(tokens) if plain else puzzle.format(puzzle.encode(tokens))

    def __call__(self, text: str) -> str:
        return write_tokens(self.tokens(text)) if is_foreign(text) else text

    def tokens(self, text: str) -> list[Token]:
        """The one state that `text` gives in a foreign notation."""
        if next(iter(text_lines(text)), (0, ""))[1].startswith("{"):
            return self.pattern(load_json(text))
        words = WordReader(self.without_comments(text_lines(text)), self.names)
        try:
            return self.entry(words)
        except InputError as error:
            raise InputError(f"line {words.line}: {error}") from None

    @cached_property
    def names(self) -> set[str]:
        """The names of the puzzle's moves and sets."""
        return {*self.puzzle.named_cases, *(orbit.name for orbit in self.puzzle.pieces.orbits)}

    def without_comments(self, lines: Iterable[Line]) -> Iterator[Line]:
        """Lines of scrambles, each up to its `#` or `//`."""
        slashed = any("//" in name for name in self.names)
        for number, text in lines:
            text = uncommented(text)
            parts = re.split(r"(?<!\S)//(?!\S)", text) if slashed else text.split("//")
            yield number, parts[0].strip()

    @cached_property
    def _numeric(self) -> list[bool]:
        return [
            all(re.fullmatch(r"0|[1-9][0-9]{0,8}", label) for label in labels)
            for labels in self.puzzle.pieces.labels
        ]

    def label(self, orbit: int, number: int) -> str:
        """The label of the piece that a file numbers `number`, counting from 0."""
        labels = self.puzzle.pieces.labels[orbit]
        if self._numeric[orbit] or isinstance(self.puzzle.read, Translator):
            return str(number + self.base)
        if number >= len(labels):
            name = self.puzzle.pieces.orbits[orbit].name
            raise InputError(f"a number in {name} is too high: it has {len(labels)} labels")
        return labels[number]

    def numbers(self, orbit: int) -> list[int]:
        """The number, counting from 0, that a file gives each of the orbit's labels."""
        labels = self.puzzle.pieces.labels[orbit]
        if self._numeric[orbit]:
            return [int(label) - self.base for label in labels]
        return list(range(len(labels)))

    def pattern(self, data: object) -> list[Token]:
        """The state in a KPuzzle pattern."""
        return pattern_tokens(data, self._require_pieces().orbits, self.label)

    def _require_pieces(self) -> Pieces:
        if self.puzzle.pieces.variables:
            raise InputError(
                f"{self.puzzle.name} has variables, which this notation lacks: list their values"
            )
        return self.puzzle.pieces

    def entry(self, words: WordReader) -> list[Token]:
        """The state in one entry of a scramble file, which is all that `words` may hold."""
        word = words.take()
        keyword = KEYWORDS.get(word.lower())
        if keyword in SETTINGS:
            raise InputError(f"{keyword} is a setting: put it in a file for `solve --file`")
        if keyword is None:
            raise InputError(f"unknown command {excerpt(word)}: {suggestion(word, ENTRIES)}")
        if keyword == "CPOS":
            return self._at_end(words, self._compact(words.argument("CPOS WORD")))
        # A name may be several words. An entry on a single line has a name of one word.
        rest, line = words.rest_of_line(), words.line
        if rest[1:] and rest[-1].lower() == "end":
            if keyword == "ScrambleAlg" and rest[2:] and self._is_sequence(rest[0]):
                raise InputError(f"is {rest[0]} the name or a move? Start the moves on a new line")
            words.put_back(rest[1:])
        elif keyword == "ScrambleAlg" and rest[1:] and self._is_sequence(" ".join(rest[1:])):
            raise InputError("moves on the line of the name are ambiguous: start a new line")
        elif any(orbit.name in rest[1:] for orbit in self.puzzle.pieces.orbits):
            raise InputError("a set on the line of the name is ambiguous: start a new line")
        if not words.peek():
            raise InputError(f"nothing follows the name of this {keyword}, not even End")
        if keyword == "RandomScramble":
            return self._at_end(words, self._random(words, line))
        empty = words.peek().lower() == "end" and words.peek() not in self.names
        name = " ".join(rest[:1] if words.line == line else rest)
        if empty and (" " in name or self._is_sequence(name)):
            notice(f"line {line}: this {keyword} is empty, since {excerpt(name)} is its name")
        if keyword == "ScrambleAlg":
            tokens = self._played(words)
        else:
            tokens = self._position(words, 1 if keyword == "Scramble" else 0)
        return self._at_end(words, tokens)

    @staticmethod
    def _at_end(words: WordReader, tokens: list[Token]) -> list[Token]:
        if word := words.take():
            raise InputError(
                f"{excerpt(word)} follows the end of the state: solve several states with --file"
            )
        return tokens

    def _is_sequence(self, text: str) -> bool:
        try:
            return bool(self.puzzle._read_moves(text))
        except InputError:
            return False

    def _random(self, words: WordReader, line: int) -> list[Token]:
        if words.take().lower() != "end":
            raise InputError("a RandomScramble has only a name, and then End")
        if (board := self.puzzle.random_state(Random())) is None:
            raise InputError(
                "a random state of this puzzle takes a search: use `permsearch random`"
            )
        notice(f"line {line}: the random state is {self.puzzle.format(board)}")
        return list(self.puzzle.pieces.tokens(board))

    def _played(self, words: WordReader) -> list[Token]:
        moves: list[str] = []
        words.peek()
        start = last = words.line
        while (word := words.peek()).lower() not in ("", "end") or word in self.puzzle.named_cases:
            if word.lower() in KEYWORDS and word not in self.puzzle.named_cases:
                raise InputError(f"End is missing before {word}")
            if words.line > last:  # what is left of a comment ends with its line
                moves.append("\n")
            last = words.line
            moves.append(words.take_any())
            at_most(len(moves) // 3, MAX_SEQUENCE, "moves in a sequence")
        words.take()
        try:
            require_unicode(" ".join(moves))
            board = self.puzzle.play(" ".join(moves))
        except InputError as error:
            raise words.fault_at(start, str(error)) from None
        return list(self.puzzle.pieces.tokens(board))

    def _position(self, words: WordReader, base: int) -> list[Token]:
        pieces = self._require_pieces()
        block = read_block(words, {orbit.name: orbit for orbit in pieces.orbits}, self.wrapping)
        home = list(pieces.tokens(self.puzzle.home))
        tokens: list[Token] = []
        for number, (orbit, span) in enumerate(zip(pieces.orbits, pieces.spans, strict=True)):
            if rows := block.get(orbit.name):
                if base and 0 in rows.first:
                    fault = "labels count from 1 in Scramble (from 0 in ScrambleState)"
                    raise words.fault_at(rows.line, fault)
                tokens += self._row_tokens(number, rows, base)
            else:  # the goal's labels, but not its twists
                tokens += [token._replace(twist=0) for token in home[span.start : span.stop]]
        return tokens

    def _row_tokens(self, orbit: int, rows: Rows, base: int) -> list[Token]:
        unnamed = OPEN_LABEL if OPEN_LABEL in self.puzzle.pieces.numbers[orbit] else "?"
        tokens = []
        for number, twist in zip(rows.first, rows.twists, strict=True):
            label = unnamed if number is None else self.label(orbit, number - base)
            if twist is None:
                tokens.append(Token(label, 0, 1))
            else:  # in a goal, a ? with a twist is any piece that has that twist
                tokens.append(Token(f"?:{twist}") if label == "?" else Token(label, twist))
        return tokens

    def _compact(self, word: str) -> list[Token]:
        """Base-62 digits of `rank of label * modulus + twist`: two a slot where one is too few."""
        pieces = self._require_pieces()
        widths = [1 if orbit.size * orbit.modulus <= 62 else 2 for orbit in pieces.orbits]
        length = sum(widths[orbit] for orbit in pieces.orbit_of)
        if len(word) != length or not set(word) <= set(_DIGITS):
            raise InputError(f"CPOS needs {length} digits and letters, not {excerpt(word)}")
        digits, tokens = map(_DIGITS.index, word), []
        for orbit, modulus in zip(pieces.orbit_of, pieces.slot_moduli, strict=True):
            value = next(digits) if widths[orbit] == 1 else 62 * next(digits) + next(digits)
            rank, twist = divmod(value, modulus)
            if rank >= len(pieces.labels[orbit]):
                raise InputError(f"CPOS names a piece that {pieces.orbits[orbit].name} lacks")
            tokens.append(Token(pieces.labels[orbit][rank], twist))
        return tokens
