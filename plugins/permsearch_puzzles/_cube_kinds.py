"""Three kinds of cube, which differ in how they treat wide turns, slices and rotations.

Those move the *anchors*: the centres, or the DBL corner of a 2x2x2.

- `Cube` allows them only in scrambles, where it rewrites them as face turns.
- `SliceCube` also searches with slices, and renames the moves of a solution as the slices move
  the centres. That needs moves and a goal that look the same however the cube is held.
- `FreeCube` serves any other search with such turns. Its anchors are pieces like the rest, and it
  is solved in any of 24 orientations.
"""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import groupby
from typing import Any, TypeVar

from attrs import evolve

from permsearch import InputError, Orbit, PermutationPuzzle, read_sequence, split_labels
from permsearch_puzzles._cube_turns import (
    CORNERS,
    EDGES,
    OPPOSITE,
    SEVEN_CORNERS,
    SLICES,
    STILL,
    Rotation,
    Turn,
    anchored,
    as_held,
    carried,
    cycles,
    notation,
    rotation,
    rotations,
    spelt,
)
from permsearch_puzzles._facelets import net, painted, pieces_shown, read_facelets, write_facelets

State = tuple[int, ...]
AnyCube = TypeVar("AnyCube", bound=PermutationPuzzle)

_ORBITS = {3: "CORNERS", 2: "EDGES", 1: "CENTRES"}
_SHORTEST_STATE = 20  # letters: the seven corners have 21, and one may be missing
_PIECE = re.compile(r"(?P<label>[^:]+)(?::(?P<twist>[0-9]{1,9})(?P<modulus>%[0-9]+)?)?")


def build(
    kind: type[AnyCube], slots: Sequence[str], turns: Mapping[str, Turn], **options: Any
) -> AnyCube:
    """A cube of these `slots`, whose moves are the `turns`."""
    orbits = [Orbit(_ORBITS[size], len(list(run)), size) for size, run in groupby(map(len, slots))]
    x_and_y = [] if _is_2x2x2(slots) else [Turn("R", 1, 1, 1), Turn("U", 1, 1, 1)]
    usual: dict[str, Any] = {
        "metric": "powers",
        "read": partial(read_facelets, slots),
        "write": partial(write_facelets, slots),
        "symmetries": [cycles(turn.motion(slots), slots) for turn in x_and_y],
    }
    moves = {name: cycles(turn.motion(slots), slots) for name, turn in turns.items()}
    return kind.from_cycles(
        moves, " ".join(slots), orbits=orbits, drawing=net(slots), **usual | options
    )


def _slots(cube: PermutationPuzzle) -> list[str]:
    """The names of the slots, with any anchors last."""
    orbits = cube.pieces.orbits
    if len(orbits) == 1 and isinstance(cube, FreeCube):
        return [*SEVEN_CORNERS, "DBL"]
    names = {7: SEVEN_CORNERS, 8: CORNERS, 12: EDGES, 6: tuple(OPPOSITE)}
    return [slot for orbit in orbits for slot in names[orbit.size]]


def _is_2x2x2(slots: Sequence[str]) -> bool:
    return len(slots) == 7


def _anchors(slots: Sequence[str]) -> list[str]:
    return ["DBL"] if _is_2x2x2(slots) else list(OPPOSITE)


def _unless_a_state(text: str, names: Container[str]) -> str:
    """Facelets and pieces are made of the letters of moves, but must never be played as moves."""
    letters = "".join(word for word in text.split() if word not in names and word != "/")
    if letters.isalpha() and len(letters) >= _SHORTEST_STATE:
        raise InputError(f"{text.strip()!r:.60} looks like a state: separate moves with spaces")
    return text


class Cube(PermutationPuzzle):
    """A cube whose anchors stay still. A state is the cube as it is held after the last turn."""

    @cached_property
    def _turns(self) -> dict[str, Turn]:
        """The notation, less any name that the user has given to a move of their own."""
        turns = notation(2 if _is_2x2x2(_slots(self)) else 3)
        return {name: turn for name, turn in turns.items() if name not in self._user_moves}

    @cached_property
    def _faces(self) -> str:
        """The faces whose turns leave the anchors alone."""
        return "URF" if _is_2x2x2(_slots(self)) else "URFDLB"

    @property
    def _generator_names(self) -> str:
        """The catalogue's generators, one letter each."""
        return self._faces

    @cached_property
    def _user_moves(self) -> list[str]:
        """The moves that the user has added."""
        own = {spelt(name, quarters) for name in self._generator_names for quarters in (1, 2, 3)}
        return [name for name in self.named_cases if name not in own]

    def _rewritten(self, text: str) -> tuple[Rotation, list[str]]:
        """`text` as a rotation of the whole cube, and then face turns.

        Each rotation passes to the front, and renames the turns that it passes.
        """
        if all(word[0] in self._faces and word in self.named_cases for word in text.split()):
            return STILL, text.split()
        anchor = "DBL" if _is_2x2x2(_slots(self)) else ""  # "" lies in every middle layer
        names = dict.fromkeys([*self._turns, *self._user_moves])
        steps = read_sequence(_unless_a_state(text, names), names, unspaced=True)
        words, later = [], STILL
        for name, amount in reversed(steps):
            if name in self._turns:
                turn = self._turns[name].times(amount)
                turn = turn._replace(face=later[turn.face])
                faces, rest = anchored(turn, anchor)
                words += faces
                later = rotation(turn.face, rest, later)
            elif later == STILL:
                words.append(f"({name}){abs(amount)}" + "'" * (amount < 0))
            else:
                raise InputError(f"the whole cube turns after your move {name}: spell {name} out")
        return later, words[::-1]

    def read_moves(self, text: str) -> str:
        return " ".join(self._rewritten(text)[1])

    def play(self, moves: str | Iterable[str], start: Any = None) -> State:
        """Rotating a solved cube only renames its colours, but any other `start` must be turned."""
        text = moves if isinstance(moves, str) else " ".join(moves)
        if start is not None and (turn := self._rewritten(text)[0]) != STILL:
            start = self._rotated(self.state(start), turn)
        return super().play(text, start)

    def _rotated(self, state: State, turn: Rotation) -> str:
        """`state` held another way, with each colour named for the face that it now belongs on."""
        slots = _slots(self)
        if self.merged_from:
            raise InputError(
                "a state whose labels or twists are merged cannot be turned as a whole: use only "
                f"the moves {' '.join(self.generators)}"
            )
        every, shown = [*slots, *_anchors(slots)], {}
        lying = [*self.contents(state), *((anchor, 0) for anchor in _anchors(slots))]
        for slot, (label, twist) in zip(every, lying, strict=True):
            target, more = carried(slot, turn, every)
            shown[target] = "".join(label[(n - twist - more) % len(slot)] for n in range(len(slot)))
        return pieces_shown(painted(shown, 2 if _is_2x2x2(slots) else 3), slots)

    def variant(
        self,
        *,
        goals: Sequence[Any] | None = None,
        moves: Sequence[str] | None = None,
        define: Mapping[str, str] | None = None,
        metric: str | None = None,
        wrong: int | None = None,
    ) -> PermutationPuzzle:
        moves = moves.replace(",", " ").split() if isinstance(moves, str) else moves
        names = None if moves is None else list(moves)
        define = dict(define or {})
        searched = [*(self.generators if names is None else names), *define.values()]
        may_break_symmetry = goals is not None or names is not None or define or metric == "one-way"
        if may_break_symmetry and any(self._moves_anchors(text, define) for text in searched):
            if goals is not None and not isinstance(goals, str):
                goals = [self._text(goal) for goal in goals]
            return self._as_free_cube().variant(
                goals=goals, moves=names, define=define, metric=metric, wrong=wrong
            )
        return super().variant(goals=goals, moves=names, define=define, metric=metric, wrong=wrong)

    def _moves_anchors(self, text: str, defined: Iterable[str]) -> bool:
        """Whether `text` has a wide turn, a slice, a rotation or another turn of the anchors."""
        steps = read_sequence(text, dict.fromkeys([*self._turns, *self._user_moves, *defined]))
        return any(name in self._turns.keys() - {*self._faces, *defined} for name, _ in steps)

    def _text(self, goal: Any) -> Any:
        """A goal that is given as a tuple of values, as text, which a `FreeCube` can read."""
        is_text = isinstance(goal, Iterable) and not all(hasattr(v, "__index__") for v in goal)
        return goal if is_text else self.pieces.write(self.state(goal))

    def _as_free_cube(self) -> PermutationPuzzle:
        """This cube, with its anchors as pieces."""
        if self._user_moves:
            raise InputError("define your own moves in the same call as those that turn the cube")
        slots = _slots(self)
        every, turns = [*slots, *_anchors(slots)], self._turns
        free = build(
            FreeCube,
            every,
            {name: turns[name] for name in self._generator_names},
            aliases={
                name: cycles(turn.motion(every), every)
                for name, turn in turns.items()
                if name not in set(self._generator_names)
            },
            metric=self.metric,
            read=partial(_read_free, slots),
            write=partial(_write_free, slots),
            name=self.name,
            description=f"{self.description} Here the whole cube may turn, and is solved however "
            "it is held.",
            examples=self.examples,
            named_goals=self.named_goals,
        )
        goals = [self.pieces.write(goal, moduli=True) for goal in self.goal_patterns]
        freed = free.variant(goals=goals, moves=list(self.generators), wrong=self.wrong)
        return evolve(freed, costs=self.costs)  # which may name moves that are no longer searched


class SliceCube(Cube):
    """A cube searched with slices too, each as the two outer layers turning the other way."""

    @property
    def _generator_names(self) -> str:
        return self._faces + "".join(SLICES)

    def write_moves(self, names: Sequence[str]) -> Sequence[str]:
        return as_held(names)

    def with_costs(self, costs: Mapping[str, int]) -> Any:
        """Costs may differ from face to face, and then a solution's moves cannot be renamed."""
        return self._as_free_cube().with_costs(costs) if costs else self


class FreeCube(PermutationPuzzle):
    """A cube whose anchors are pieces too, so that no turn needs rewriting."""

    def read_moves(self, text: str) -> str:
        return _unless_a_state(text, self.named_cases)

    def play(self, moves: str | Iterable[str], start: Any = None) -> State:
        """A scramble starts from whichever orientation leaves the anchors at home, as in `Cube`."""
        if start is not None:
            return super().play(moves, start)
        moves = moves if isinstance(moves, str) else list(moves)
        first = -1 if len(self.pieces.orbits) == 1 else -len(OPPOSITE)
        for hold in rotations():
            state = super().play(moves, super().play(hold))
            if state[first:] == self.home[first:]:
                break
        return state

    def variant(self, *, goals: Sequence[Any] | None = None, **changes: Any) -> PermutationPuzzle:
        if goals is not None:
            upright = super().variant(goals=goals)  # which reads them, and refuses bad ones
            texts = [upright.pieces.write(goal, moduli=True) for goal in upright.goal_patterns]
            turned = [
                _turned(text, turn, _slots(self)) for turn in rotations().values() for text in texts
            ]
            return PermutationPuzzle.variant(upright, goals=list(dict.fromkeys(turned)), **changes)
        return super().variant(**changes)


def _turned(goal: str, turn: Rotation, slots: Sequence[str]) -> str:
    """The goal that a cube meets if it met `goal` before the whole of it was turned."""
    words = {}
    for slot, word in zip(slots, split_labels(goal), strict=True):
        target, more = carried(slot, turn, slots)
        head, pieces = ("?=", word[2:].split("+")) if word.startswith("?=") else ("", [word])
        words[target] = head + "+".join(_twisted(piece, more, len(slot)) for piece in pieces)
    return " ".join(words[slot] for slot in slots)


def _twisted(word: str, more: int, modulus: int) -> str:
    piece = _PIECE.fullmatch(word)
    if word == "?" or not piece:  # its twist does not matter
        return word
    return f"{piece['label']}:{(int(piece['twist'] or 0) + more) % modulus}{piece['modulus'] or ''}"


def _read_free(slots: Sequence[str], text: str) -> str:
    """A state that says nothing of the anchors has them at home."""
    if len(split_labels(text)) == len(slots) + len(_anchors(slots)):
        return text
    text = read_facelets(slots, text)
    words = split_labels(text, None if ":" in text else len(slots))
    return " ".join([*words, *_anchors(slots)]) if len(words) == len(slots) else text


def _write_free(slots: Sequence[str], text: str) -> str:
    """Facelets name the colours by the anchors, so they serve only while those are at home."""
    words = split_labels(text)
    if words[len(slots) :] != _anchors(slots):
        return text
    return write_facelets(slots, " ".join(words[: len(slots)]))
