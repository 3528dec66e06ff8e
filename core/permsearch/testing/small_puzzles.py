"""A Hypothesis strategy for whole puzzles, small enough to search by brute force."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from math import factorial, prod
from typing import NamedTuple

from hypothesis import currently_in_test_context, note
from hypothesis import strategies as st

from permsearch.model.errors import InputError
from permsearch.permutation.notation.definition import Options
from permsearch.permutation.pieces import Orbit
from permsearch.permutation.puzzle import PermutationPuzzle

FEATURES = (
    "orbits",
    "twists",
    "ignored twists",
    "identical pieces",
    "guards",
    "sliding",
    "several blanks",
    "forbidden",
    "one-way",
    "several goals",
    "open goals",
    "twist guards",
    "negations",
    "settings",
    "variables",
    "paired slots",  # as on a die, where exchanging opposite faces commutes with every move
    "long cycles",  # a move of order 5 or more, with its powers as moves
)
# The odds against a feature, to 1. Each is off more often than on, so plain puzzles are common too.
_USUAL_ODDS, _RARE_ODDS = 2, 7
#: The rarer features, and the others that each brings with it.
_NEEDS: dict[str, set[str]] = {
    "twist guards": {"guards", "twists"},
    "negations": {"guards"},
    "settings": {"guards", "twists", "twist guards"},
    "variables": {"guards", "twists", "orbits", "twist guards", "negations", "settings"},
    "paired slots": set(),
    "long cycles": set(),
}


class _Piece(NamedTuple):
    label: int
    modulus: int  # its own, which divides its orbit's


#: For each orbit, its pieces in slot order, each with its twist.
_Arrangement = list[list[tuple[_Piece, int]]]


def puzzles(
    *,
    max_slots: int = 7,
    max_states: int = 2_000,
    max_moves: int = 3,
    without: Collection[str] = (),
) -> st.SearchStrategy[PermutationPuzzle]:
    """Puzzles of every kind, with at most `max_states` arrangements, solvable or not.

    `max_moves` counts generators, except in a sliding puzzle. Variables get one more each.
    `without` names `FEATURES` to leave out, and with them go the features that need them. A
    puzzle's `description` is the call that defines it, and Hypothesis prints it on failure.
    """
    without = [without] if isinstance(without, str) else without or ()
    if unknown := set(without) - set(FEATURES):
        raise InputError(f"unknown feature {min(unknown)!r}: choose from {', '.join(FEATURES)}")
    if not all(isinstance(most, int) and most >= 1 for most in (max_slots, max_states, max_moves)):
        raise InputError("max_slots, max_states and max_moves must be whole numbers of at least 1")
    allowed = [feature for feature in FEATURES if feature not in without]
    allowed = [feature for feature in allowed if _NEEDS.get(feature, set()).isdisjoint(without)]
    return _puzzles(max_slots, max_states, max_moves, allowed)


@st.composite
def _puzzles(
    draw: st.DrawFn, max_slots: int, max_states: int, max_moves: int, allowed: list[str]
) -> PermutationPuzzle:
    has = set()
    for feature in allowed:
        odds = _RARE_ODDS if feature in _NEEDS else _USUAL_ODDS
        if draw(st.sampled_from([False] * odds + [True])):
            has |= {feature, *_NEEDS.get(feature, ())}
    if "paired slots" in has:  # each of these would tell the slots of a pair apart
        has -= {"guards", "sliding", "variables", "forbidden", "open goals", "several goals"}
    if "long cycles" in has:  # which need all the slots in one orbit
        has -= {"orbits", "sliding", "variables", "twists"}
    if "variables" in has:
        return _draw_variables(draw, has, max_slots, max_states, max_moves)
    if "sliding" in has:
        has -= {"orbits"}
    orbits, home = _draw_pieces(draw, has, max_slots, max_states)
    goals = [home] if draw(st.integers(0, 3)) < 3 else [_shuffled(draw, home)]
    if "several goals" in has:
        goals += [_shuffled(draw, home) for _ in range(draw(st.integers(1, 2)))]
    texts = [_words(goal, orbits) for goal in goals]
    if "open goals" in has:
        texts = [["?" if draw(st.booleans()) else word for word in words] for words in texts]
    metrics = ["powers"] if "long cycles" in has else ["quarter", "powers"]
    options: Options = {
        "orbits": orbits,
        "home": " ".join(_words(home, orbits)),
        "metric": "one-way" if "one-way" in has else draw(st.sampled_from(metrics)),
        "forbidden": _draw_forbidden(draw, [home, *goals]) if "forbidden" in has else [],
    }
    goal = [" ".join(words) for words in texts]
    if "sliding" in has and orbits[0].size > 1:
        edges = _draw_edges(draw, orbits[0].size, "one-way" in has)
        options["description"] = _call("from_edges", edges, goal, options)
        return PermutationPuzzle.from_edges(edges, goal, **options)
    count = _draw_size(draw, max_moves) if draw(st.sampled_from([True] * 19 + [False])) else 0
    moves = {f"M{number}": _draw_move(draw, orbits, home, has) for number in range(count)}
    if "long cycles" in has and moves and orbits[0].size > 1:
        # With an even number of slots, this commutes with the pairing too.
        slots = orbits[0].size - (orbits[0].size % 2 if "paired slots" in has else 0)
        moves["M0"] = [f"O0 ({' '.join(map(str, range(slots)))})"]
    options["description"] = _call("from_cycles", moves, goal, options)
    return PermutationPuzzle.from_cycles(moves, goal, **options)


def _draw_size(draw: st.DrawFn, most: int) -> int:
    """From 1 to `most`: usually large, but shrinking to 1."""
    return draw(st.sampled_from([size for size in range(1, most + 1) for _ in range(size**2)]))


def _call(constructor: str, moves: object, goal: object, options: Mapping[str, object]) -> str:
    keywords = "".join(f", {key}={value!r}" for key, value in options.items() if value)
    call = f"PermutationPuzzle.{constructor}({moves!r}, {goal!r}{keywords})"
    if currently_in_test_context():
        note(call)
    return call


def _arrangements(home: _Arrangement) -> int:
    """How many states there are with these pieces."""
    total = 1
    for orbit in home:
        copies = Counter(piece for piece, _ in orbit)
        total *= factorial(len(orbit)) // prod(map(factorial, copies.values()))
        total *= prod(piece.modulus for piece, _ in orbit)
    return total


def _draw_pieces(
    draw: st.DrawFn, has: set[str], max_slots: int, max_states: int
) -> tuple[list[Orbit], _Arrangement]:
    """Pieces one by one, each kept only if the states stay few enough."""
    count = draw(st.integers(2, 3)) if "orbits" in has else 1
    moduli = [draw(st.sampled_from([2, 3, 1, 4])) if "twists" in has else 1 for _ in range(count)]
    home: _Arrangement = [[] for _ in moduli]
    repeat_others = "identical pieces" in has
    repeat_first = "several blanks" in has if "sliding" in has else repeat_others  # 0 is the blank
    for slot in range(max_slots if "long cycles" in has else _draw_size(draw, max_slots)):
        pieces, modulus = home[slot % count], moduli[slot % count]
        divisors = [n for n in range(modulus, 0, -1) if modulus % n == 0]
        own = draw(st.sampled_from(divisors)) if "ignored twists" in has else modulus
        piece = _Piece(len({piece for piece, _ in pieces}), own)
        alike = [old for old, _ in pieces if (repeat_others if old.label else repeat_first)]
        if alike and draw(st.integers(0, 1)) == 1:
            piece = draw(st.sampled_from(alike))
        pieces.append((piece, 0))
        if _arrangements(home) > max_states:
            pieces.pop()
    kept = [(pieces, modulus) for pieces, modulus in zip(home, moduli, strict=True) if pieces]
    kept = kept or [([(_Piece(0, 1), 0)], 1)]
    orbits = [Orbit(f"O{n}", len(pieces), modulus) for n, (pieces, modulus) in enumerate(kept)]
    return orbits, [pieces for pieces, _ in kept]


def _shuffled(draw: st.DrawFn, home: _Arrangement) -> _Arrangement:
    return [
        [
            (piece, draw(st.integers(0, piece.modulus - 1)))
            for piece, _ in draw(st.permutations(orbit))
        ]
        for orbit in home
    ]


def _words(layout: _Arrangement, orbits: Sequence[Orbit]) -> list[str]:
    return [
        f"{piece.label}:{twist}%{piece.modulus}"
        if piece.modulus != orbit.modulus
        else f"{piece.label}:{twist}".removesuffix(":0")
        for orbit, pieces in zip(orbits, layout, strict=True)
        for piece, twist in pieces
    ]


def _draw_forbidden(draw: st.DrawFn, legal: Sequence[_Arrangement]) -> list[str]:
    """Conditions that none of the `legal` states meets."""
    conditions = [
        f"O{orbit} {slot}={label}"
        for orbit, pieces in enumerate(legal[0])
        for slot in range(len(pieces))
        for label in sorted({piece.label for piece, _ in pieces})
        if all(layout[orbit][slot][0].label != label for layout in legal)
    ]
    if not conditions:
        return []
    return draw(st.lists(st.sampled_from(conditions), min_size=1, max_size=2, unique=True))


def _draw_edges(
    draw: st.DrawFn, slots: int, one_way: bool
) -> list[tuple[int, int]] | dict[str, list[tuple[int, int]]]:
    """A graph that is usually connected. One-way edges are each a move of their own."""
    tree = [(draw(st.integers(0, slot - 1)), slot) for slot in range(1, slots)]
    flipped = draw(st.sets(st.sampled_from(list(combinations(range(slots), 2))), max_size=slots))
    edges = sorted(set(tree) ^ flipped) or tree
    if not one_way:
        return edges
    ways = st.sampled_from([(1, -1), (1,), (-1,)])
    arcs = [edge if way > 0 else (edge[1], edge[0]) for edge in edges for way in draw(ways)]
    return {f"{start}to{end}": [(start, end)] for start, end in arcs}


def _draw_move(
    draw: st.DrawFn, orbits: Sequence[Orbit], home: _Arrangement, has: set[str]
) -> list[str]:
    """The cases of one move. Two cases may lead to one state, so only a one-way move has two."""
    if "guards" not in has or draw(st.integers(0, 2)) == 2:
        return [_draw_cycles(draw, orbits, paired="paired slots" in has)]
    orbit = draw(st.integers(0, len(orbits) - 1))
    slot, modulus = draw(st.integers(0, orbits[orbit].size - 1)), orbits[orbit].modulus
    moduli = {piece.label: piece.modulus for piece, _ in home[orbit]}
    words = sorted(map(str, moduli))
    if "settings" in has and modulus > 1 and draw(st.booleans()):
        # A move that forgets the old twist has no inverse.
        old = "" if "one-way" in has else f" if O{orbit} {slot}=?:{_draw_below(draw, modulus)}"
        other = _draw_below(draw, orbits[orbit].size)
        swap = f"({slot} {other}) " * (other != slot)
        return [f"O{orbit} {swap}{other}:={_draw_below(draw, modulus)}{old}"]
    if "twist guards" in has and modulus > 1:
        words = [f"{label}:{twist}" for label in sorted(moduli) for twist in range(moduli[label])]
        if draw(st.booleans()) and len(set(moduli.values())) == 1:
            words = [f"?:{twist}" for twist in range(max(moduli.values()))]
    chosen = draw(st.lists(st.sampled_from(words), min_size=1, unique=True))
    others = [word for word in words if word not in chosen]
    rest = "!=" + ",".join(chosen) if "negations" in has else "=" + ",".join(others)
    tests = ["=" + ",".join(chosen), rest] if others else ["=" + ",".join(chosen)]
    if "one-way" not in has or draw(st.booleans()):
        tests = tests[-1:]
    return [f"{_draw_cycles(draw, orbits)} if O{orbit} {slot}{test}" for test in tests]


def _draw_below(draw: st.DrawFn, count: int) -> int:
    return draw(st.integers(0, count - 1))


def _draw_variables(
    draw: st.DrawFn, has: set[str], max_slots: int, max_states: int, max_moves: int
) -> PermutationPuzzle:
    """Rules over variables. A rule changes few of them, so there are more moves than elsewhere."""
    values: list[list[str]] = []
    for _ in range(_draw_size(draw, max_slots)):
        names = list("abcd"[: draw(st.sampled_from([2, 3, 4, 2, 3, 4, 1]))])
        if prod(map(len, values)) * len(names) <= max_states:
            values.append(names)
    values = values or [["a"]]
    states = st.tuples(*map(st.sampled_from, values))
    count = draw(st.integers(2, 3)) if "several goals" in has else 1
    goal = [
        " ".join("?" if "open goals" in has and draw(st.booleans()) else word for word in words)
        for words in draw(st.lists(states, min_size=count, max_size=count))
    ]
    moves = {
        f"M{number}": _draw_rule(draw, values, "one-way" in has)
        for number in range(_draw_size(draw, max_moves + len(values)))
    }
    metric = "one-way" if "one-way" in has else "quarter"
    call = _call("from_rules", moves, goal, {"values": values, "metric": metric})
    return PermutationPuzzle.from_rules(moves, goal, values=values, metric=metric, description=call)


def _draw_rule(draw: st.DrawFn, values: list[list[str]], one_way: bool) -> str:
    slots = st.integers(0, len(values) - 1)
    changes, tests = [], []
    for slot in draw(st.lists(slots, min_size=1, max_size=2, unique=True)):
        names = st.sampled_from(values[slot])
        if len(values[slot]) > 1 and draw(st.booleans()):
            changes.append(f"({slot}:{draw(st.integers(1, len(values[slot]) - 1))})")
        else:
            changes.append(f"{slot}:={draw(names)}")
            tests += [] if one_way and draw(st.booleans()) else [f"{slot}={draw(names)}"]
    for slot in draw(st.lists(slots, max_size=2, unique=True)):
        sign = draw(st.sampled_from(["!=", "="]))
        tests.append(f"{slot}{sign}{draw(st.sampled_from(values[slot]))}")
    return " ".join(changes) + (" if " + " and ".join(tests) if tests else "")


def _draw_paired(draw: st.DrawFn, size: int) -> list[int]:
    """A permutation that commutes with exchanging the two halves. An odd slot out stays put."""
    half = size // 2
    first = [pair + half * _draw_below(draw, 2) for pair in draw(st.permutations(range(half)))]
    return [*first, *((slot + half) % (2 * half) for slot in first), *range(2 * half, size)]


def _draw_cycles(draw: st.DrawFn, orbits: Sequence[Orbit], paired: bool = False) -> str:
    words = []
    for orbit in orbits:
        words.append(orbit.name)
        twists = [_draw_below(draw, orbit.modulus) for _ in range(orbit.size)]
        if paired:
            half, targets = orbit.size // 2, _draw_paired(draw, orbit.size)
            twists[half : 2 * half] = twists[:half]
        else:
            targets = draw(st.permutations(range(orbit.size)))
        left = dict(enumerate(targets))
        while left:
            slot, entries = min(left), []
            while slot in left:
                entries.append(f"{slot}:{twists[slot]}".removesuffix(":0"))
                slot = left.pop(slot)
            if len(entries) > 1 or ":" in entries[0]:
                words.append(f"({' '.join(entries)})")
    return " ".join(words)
