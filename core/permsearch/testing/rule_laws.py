"""The laws of states, moves, notation and goals."""

from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from permsearch.model.errors import InputError, LimitError
from permsearch.model.interfaces import Move
from permsearch.model.puzzle import require_move_name
from permsearch.permutation.as_data import as_data
from permsearch.testing import draws
from permsearch.testing.distances import children, steps_on
from permsearch.testing.ranker_laws import ranks_are_inverse
from permsearch.testing.trial import Broken, Skip, Trial, shown

_MOST_PREDECESSORS = 1_000  # of one state by one move, since a move may list them without end


def on_states(trial: Trial, test: Callable[[Any], None]) -> None:
    """Try the states near the known ones, all of a small ranker's, and random ones from afar."""
    puzzle = trial.puzzle
    trial.each(trial.nearby, test)
    has_ranker = not as_data(puzzle) and ranks_are_inverse in trial.passed
    if has_ranker and trial.ranker.size * len(puzzle.moves) <= trial.max_states:
        domain = map(trial.ranker.unrank, range(trial.ranker.size))
        trial.each((state for state in domain if draws.is_legal(puzzle, state)), test)
    afar = draws.states(puzzle) if has_ranker or as_data(puzzle) else draws.walks(puzzle)
    trial.some(afar | trial.drawn, test)


def moves_have_names(trial: Trial) -> None:
    """Every move has a name of its own, which can be typed."""
    names = [getattr(move, "name", None) for move in trial.puzzle.moves]
    if not names and trial.puzzle._overrides("successors"):
        trial.each(trial.nearby, partial(_steps_have_names, trial))
        return
    if not names:
        raise Skip("the puzzle has no moves")
    if len(list(trial.puzzle.moves)) != len(names):
        raise Broken("`moves` can be read only once")
    uses = Counter(names)

    def test(name: Any) -> None:
        try:
            require_move_name(name)
        except InputError as error:
            raise Broken(str(error)) from error
        if uses[name] != 1:
            raise Broken(f"{uses[name]} moves are named {name}")

    trial.each(names, test, shown)


def _steps_have_names(trial: Trial, state: Any) -> None:
    """A name from `successors` may hold spaces, and need only tell apart one state's moves."""
    for name, uses in Counter(name for name, _ in set(children(trial.puzzle, state))).items():
        if not name.strip():
            raise Broken(f"a move from {trial.show(state)} has a blank name")
        if uses != 1:
            raise Broken(f"{uses} moves from {trial.show(state)} are named {name}")


def examples_parse(trial: Trial) -> None:
    """Every example is the text of a state."""
    examples = trial.puzzle.examples
    if not examples:
        raise Skip("the puzzle gives no examples")
    if isinstance(examples, str):
        raise Broken(f"`examples` is the text {examples!r}, not a list")

    def test(text: str) -> None:
        try:
            trial.puzzle.state(text)
        except InputError as error:
            raise Broken(f"the example {text!r} is refused: {error}") from error

    trial.each(examples, test, shown)


def moves_do_not_mutate(trial: Trial) -> None:
    """`apply`, `successors` and `predecessors` leave the state that they are given as it was."""

    def test(original: Any) -> None:
        state, before = draws.safe_copy(original), draws.safe_copy(original)
        text = trial.show(original)
        for move in trial.puzzle.moves:
            for method, run in (("apply", move.apply), ("predecessors", partial(_parents, move))):
                run(state)
                if state != before or (state is before and trial.show(state) != text):
                    raise Broken(f"{method} of {move.name} changed {text} to {trial.show(state)}")
        if trial.puzzle._overrides("successors"):
            children(trial.puzzle, state)
        if state != before or trial.show(state) != text:
            raise Broken(f"a move changed {text} to {trial.show(state)}")

    trial.each(trial.known[: trial.examples], test)
    trial.some(draws.walks(trial.puzzle) | trial.drawn, test)


def states_are_values(trial: Trial) -> None:
    """States are hashable, and the same move from the same state gives an equal one."""

    def test(state: Any) -> None:
        _require_hashable(state, "the state")
        if trial.puzzle._overrides("successors"):
            first, second = (set(steps_on(trial.puzzle, state)) for _ in range(2))
            for name, child, _ in first ^ second:
                raise Broken(
                    f"move {name} from {trial.show(state)} gave {trial.show(child)}, and another "
                    "time nothing equal to that, or at another cost"
                )
        for move in trial.puzzle.moves:
            child, again = move.apply(state), move.apply(state)
            _require_hashable(child, f"after move {move.name}, the state")
            if child != again or hash(child) != hash(again):
                fault = "are not equal" if child != again else "have different hashes"
                raise Broken(
                    f"move {move.name} from {trial.show(state)} gave {trial.show(child)}, then "
                    f"{trial.show(again)}, which {fault}"
                )

    trial.each(trial.known[: trial.examples], test)
    trial.some(draws.walks(trial.puzzle) | trial.drawn, test)


def parse_reverses_format(trial: Trial) -> None:
    """`parse(format(state))` is `state`."""

    def test(state: Any) -> None:
        text = trial.puzzle.format(state)
        if not isinstance(text, str):
            raise Broken(f"format gave {shown(text)}, which is not text")
        back = trial.puzzle.parse(text)
        if back != state or hash(back) != hash(state):
            raise Broken(
                f"{shown(state)} is written {shown(repr(text))}, which is read as {shown(back)}"
                + (", with another hash" if back == state else "")
            )

    try:
        on_states(trial, test)
    except Broken as failure:
        if trial.puzzle._overrides("parse"):
            raise
        raise Skip(f"the puzzle has no `parse`, so its states cannot be typed: {failure}") from None


def predecessors_match_apply(trial: Trial) -> None:
    """A move's `predecessors` of a state are exactly the states that it takes there."""
    if trial.puzzle._overrides("predecessors"):
        on_states(trial, partial(_predecessors_match_successors, trial))
        return
    if trial.puzzle._lacks_predecessors and trial.puzzle.reversible:
        on_states(trial, partial(_moves_can_be_undone, trial))
        return
    if not trial.puzzle.moves:
        raise Skip("the puzzle has no `predecessors`, and is not `reversible`")
    moves = [m for m in trial.puzzle.moves if type(m).predecessors is not Move.predecessors]
    if not moves:
        raise Skip("no move defines `predecessors`")

    def test(state: Any) -> None:
        for move in moves:
            child = move.apply(state)
            if child is not None:
                found = _parents(move, child)
                if found is not None and state not in found and len(found) < _MOST_PREDECESSORS:
                    raise Broken(
                        f"move {move.name} takes {trial.show(state)} to {trial.show(child)}, "
                        "but its predecessors of that leave it out"
                    )
            for parent in _parents(move, state) or ():
                if (after := move.apply(parent)) != state:
                    fault = "is not legal there" if after is None else f"gives {trial.show(after)}"
                    raise Broken(
                        f"move {move.name} lists {trial.show(parent)} as a predecessor of "
                        f"{trial.show(state)}, but it {fault}"
                    )

    on_states(trial, test)


def _moves_can_be_undone(trial: Trial, state: Any) -> None:
    puzzle = trial.puzzle
    key = puzzle.key if puzzle.has_key else lambda each: each
    for name, child in children(puzzle, state):
        if key(state) not in [key(back) for _, back in children(puzzle, child)]:
            raise Broken(
                f"move {name} takes {trial.show(state)} to {trial.show(child)}, and no move leads "
                "back, though the puzzle is called reversible"
            )


def _predecessors_match_successors(trial: Trial, state: Any) -> None:
    puzzle = trial.puzzle
    for method, reverse in ("successors", "predecessors"), ("predecessors", "successors"):
        for name, other in getattr(puzzle, method)(state):
            if (name, state) not in map(tuple, getattr(puzzle, reverse)(other)):
                raise Broken(
                    f"the {method} of {trial.show(state)} include {trial.show(other)} by move "
                    f"{name}, but the {reverse} of that leave it out"
                )


def goals_match_is_goal(trial: Trial) -> None:
    """`goals` lists exactly the states that `is_goal` accepts."""
    puzzle = trial.puzzle
    if not puzzle.goals:
        if not puzzle._overrides("is_goal"):
            raise Broken("the puzzle lists no `goals` and defines no `is_goal`")
        raise Skip("the goals are not listed")
    if not isinstance(puzzle.goals, Collection):
        raise Broken("`goals` is not a list or a set")

    def test(state: Any) -> None:
        accepted = bool(puzzle.is_goal(state))
        listed = puzzle.key(state) in puzzle._goal_keys if puzzle.has_key else state in puzzle.goals
        if accepted != listed:
            fault = "accepts" if accepted else "refuses"
            where = "leaves out" if accepted else "lists"
            raise Broken(f"is_goal {fault} {trial.show(state)}, which `goals` {where}")

    with suppress(LimitError):
        trial.each(islice(puzzle.goals, trial.max_states // 10 + 1), test)
    on_states(trial, test)


def _parents(move: Move[Any], state: Any) -> list[Any] | None:
    try:
        return list(islice(move.predecessors(state), _MOST_PREDECESSORS))
    except NotImplementedError:
        return None


def _require_hashable(state: Any, subject: str) -> None:
    try:
        hash(state)
    except TypeError as error:
        raise Broken(f"{subject} {shown(state)} cannot be hashed: {error}") from error
