"""Move sequences as people write them.

R U2 F' R3'     amounts and primes
(R U)3 (R U)'   groups
[A, B]  [A: B]  the commutator A B A' B', and the conjugate A B A'
r1.-f1          CayleyPy's dots, and its minus for an inverse
RU'F2           no spaces, where that is allowed and can be read in only one way
"""

import re
from collections.abc import Container, Iterable
from itertools import islice

from permsearch.model.bounds import MAX_LINE, MAX_NESTING, MAX_SEQUENCE, at_most
from permsearch.model.errors import InputError, excerpt
from permsearch.model.text import clean

#: Names of moves, each with a non-zero signed amount.
Steps = list[tuple[str, int]]

_LONGEST_NAME = 200  # that is looked for in a word that also holds an amount or brackets
_LONGEST_UNSPACED = 16  # characters of a name among others without spaces: each length is tried
_NAMES_SHOWN = 40  # in a message: every name of a cube's turns
_SPACE = re.compile(r"[\s;]*")
_RUN = re.compile(r"\S+")
_WORD = re.compile(r"\.+|[^\s,;:()\[\].]*")
_DIGITS_AND_PRIME = re.compile(r"([0-9]{0,18})('?)")
_AMOUNT = re.compile(_DIGITS_AND_PRIME.pattern + r"(?![^\s,;:()\[\].])")
_COMMENT = re.compile(r"//[^\r\n]*|(?<!\S)#[^\r\n]*")


def read_sequence(text: str, names: Container[str], *, unspaced: bool = False) -> Steps:
    """The moves in `text`, each as a name from `names` and a non-zero signed amount.

    A word that is a name means that move, whatever else it could be read as. With `unspaced`, a
    word that is no move may be several, as in a scramble.
    """
    at_most(len(text), MAX_LINE, "characters in a sequence")
    words = text.split()
    if all(word in names for word in words):
        at_most(len(words), MAX_SEQUENCE, "moves in a sequence")
        return [(word, 1) for word in words]
    unspaced = unspaced and len(text) <= MAX_SEQUENCE
    return _Parser(bare_sequence(text, names), names, unspaced).steps("", 0)


def bare_sequence(text: str, names: Container[str]) -> str:
    """`text` cleaned, without its comments, and without the punctuation of a pasted list."""
    text = _unlisted(clean(text).strip())
    return _COMMENT.sub(lambda found: found[0] if found[0].split()[0] in names else "", text)


def _unlisted(text: str) -> str:
    """A pasted Python or JSON list of names as plain words. Quotes tell it from a commutator."""
    if re.fullmatch(r"\[\s*[0-9]+\s*(,\s*[0-9]+\s*)*\]", text):
        raise InputError(
            f"{excerpt(text)} could be a list or a commutator: leave out the square brackets, "
            "or write the commutator as [(A), (B)]"
        )
    item = r""""([^"]*)"|'([^']*)'"""
    if re.fullmatch(r"\[[\s,]*\]", re.sub(item, "", text)) and re.match(r"""\[\s*["'\]]""", text):
        return " ".join(double or single for double, single in re.findall(item, text))
    return text


def _length(steps: Steps) -> int:
    return sum(abs(amount) for _, amount in steps)


def _repeated(steps: Steps, amount: int) -> Steps:
    at_most(_length(steps) * abs(amount), MAX_SEQUENCE, "moves in a sequence")
    if not steps or not amount:
        return []
    if len(steps) == 1:
        return [(steps[0][0], steps[0][1] * amount)]
    if amount < 0:
        steps = [(name, -turns) for name, turns in reversed(steps)]
    return steps * abs(amount)


def _signed(found: re.Match[str]) -> int:
    return int(found[1] or 1) * (-1 if found[2] else 1)


class _Parser:
    """Recursive descent. It asks `names` where a name ends, since a name may hold any sign."""

    def __init__(self, text: str, names: Container[str], unspaced: bool = False) -> None:
        self.text, self.names, self.unspaced, self.at = text, names, unspaced, 0
        self.built = 0  # moves made so far, those that an amount of 0 throws away included

    def steps(self, stops: str, depth: int) -> Steps:
        """The moves up to the next character in `stops`, or to the end if there are none."""
        at_most(depth, MAX_NESTING, "brackets inside one another")
        steps: Steps = []
        length = 0
        while (sign := self._peek()) and sign not in stops:
            if sign == ",":
                self.at += 1
                continue
            more = self._move()
            if more is None:
                more = self._bracket(sign, depth)
            size = _length(more)
            length, self.built = length + size, self.built + size + 1
            at_most(length, MAX_SEQUENCE, "moves in a sequence")
            at_most(self.built // 10, MAX_SEQUENCE, "moves in a sequence")
            steps += more
        if stops and not sign:
            raise InputError(f"a bracket is not closed: the moves lack a {stops[-1]!r}")
        return steps

    def _peek(self) -> str:
        self.at += len(self._match(_SPACE))
        return self.text[self.at : self.at + 1]

    def _match(self, pattern: re.Pattern[str], longest: int = _LONGEST_NAME) -> str:
        found = pattern.match(self.text, self.at, self.at + longest)
        return found[0] if found else ""

    def _move(self) -> Steps | None:
        """The move that starts here. A minus undoes it, unless that is part of its name."""
        if (steps := self._named_move()) is None and self.text.startswith("-", self.at):
            self.at += 1
            if (steps := self._named_move()) is not None:
                return _repeated(steps, -1)
            self.at -= 1
        return steps

    def _named_move(self) -> Steps | None:
        """The longest name that starts here and is followed by no more than an amount."""
        run = self._match(_RUN)
        for end in range(len(run), 0, -1):
            if run[:end] in self.names and (amount := _AMOUNT.match(self.text, self.at + end)):
                if amount[1] and run[end - 1] in "0123456789'":
                    continue  # 12 is not move 1 done twice
                self.at = amount.end()
                return _repeated([(run[:end], 1)], _signed(amount))
        return None

    def _bracket(self, sign: str, depth: int) -> Steps:
        """A group, commutator, conjugate, pause, or word that is no single move."""
        word = self._match(_WORD)
        if sign.isspace() or set(word) == {"."}:
            self.at += len(word) or 1
            return []
        if word:
            return self._split_word()
        if sign not in "([":
            raise InputError(f"{sign!r} is out of place among the moves")
        self.at += 1
        steps = self.steps(")", depth + 1) if sign == "(" else self._square(depth + 1)
        amount = _AMOUNT.match(self.text, self.at + 1)
        self.at = amount.end() if amount else self.at + 1
        if not amount and self._match(_WORD)[:1] in tuple("0123456789'"):
            raise InputError(
                f"cannot read the amount {excerpt(self._match(_WORD))} after a bracket"
            )
        return _repeated(steps, _signed(amount) if amount else 1)

    def _square(self, depth: int) -> Steps:
        first = self.steps(",:]", depth)
        kind = self._peek()
        if kind != "]":
            self.at += 1
            second = self.steps(",:]", depth)
            if self._peek() == "]":
                undone = _repeated(first, -1) + (_repeated(second, -1) if kind == "," else [])
                return first + second + undone
        raise InputError("square brackets hold two parts, as [A, B] or [A: B]")

    def _endings(self, word: str) -> dict[int, dict[int, Steps]]:
        """For each n such that `word[:n]` is made of moves: its last move, by where that starts."""
        endings: dict[int, dict[int, Steps]] = {0: {}}
        for start in range(len(word)):
            if start not in endings or (start and word[start - 1 : start + 1].isdigit()):
                continue
            for end in range(start + 1, min(start + _LONGEST_UNSPACED, len(word)) + 1):
                if (name := word[start:end]) in self.names:
                    endings.setdefault(end, {})[start] = [(name, 1)]
                    amount = _DIGITS_AND_PRIME.match(word, end)
                    if amount and not (amount[1] and name[-1] in "0123456789'"):
                        move = _repeated([(name, 1)], _signed(amount))
                        endings.setdefault(amount.end(), {})[start] = move
        return endings

    def _split_word(self) -> Steps:
        """The moves that the next word runs together. Digits stay together: 12 is not 1, then 2."""
        word = self._match(_WORD, len(self.text) if self.unspaced else _LONGEST_NAME)
        endings = self._endings(word)
        if (end := len(word)) not in endings:
            # A name that is nearly right is another move: r is not R, and neither is Rw.
            names = list(islice(self.names, 1000)) if isinstance(self.names, Iterable) else []
            listed = " ".join(names[:_NAMES_SHOWN]) + " ..." * (len(names) > _NAMES_SHOWN)
            raise InputError(f"unknown move {excerpt(word)}{listed and ': the moves are '}{listed}")
        steps: Steps = []
        while end:
            (end, move), *others = endings[end].items()
            if others or not self.unspaced:
                fault = "can be split in several ways" if others else "is not one move"
                raise InputError(f"{excerpt(word)} {fault}: separate moves with spaces")
            steps += move
        self.at += len(word)
        return steps[::-1]
