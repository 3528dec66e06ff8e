"""A Hypothesis strategy for small puzzles that are built to be symmetric.

A small group permutes a few points. Each orbit of the puzzle is made of *rings*, which are copies
of those points or single fixed slots. Moves, guards and goals are drawn at random, and closed under
the group. Then each slot's zero twist is redefined, so that no symmetry is plain to see.

With "fixed moves", every move commutes with the half turn of the points. Then the half turn is a
symmetry that fixes every move, and each symmetry has a twin that does the same to the moves.
"""

from collections import Counter
from math import factorial, prod
from typing import NamedTuple

from hypothesis import currently_in_test_context, note
from hypothesis import strategies as st
from sympy.combinatorics import Permutation, PermutationGroup

from permsearch import PermutationPuzzle
from permsearch.permutation.cases import Case, conjunction
from permsearch.permutation.conditions import all_values, allowed_values, condition_of, turned
from permsearch.permutation.pieces import ANY, Orbit, Pieces
from permsearch.permutation.tokens import Token

FEATURES = (
    "orbits",
    "twists",
    "mirrors",
    "ignored twists",
    "identical pieces",
    "guards",
    "forbidden",
    "one-way",
    "several goals",
    "open goals",
    "fixed moves",
)
RULES = ("guards on twists", "setting", "wrong slots")  # only where a test asks for them
LIKELY = ("twists", "mirrors")
GROUPS = [
    [[1, 0]],
    [[1, 2, 0]],
    [[1, 2, 0], [0, 2, 1]],
    [[1, 2, 3, 0]],
    [[1, 0, 2, 3], [0, 1, 3, 2]],
    [[1, 2, 3, 0], [0, 3, 2, 1]],
    [[1, 2, 3, 4, 0], [0, 4, 3, 2, 1]],
]
HALF_TURN = Permutation([2, 3, 0, 1])  # even, and so no mirror
AROUND_THE_HALF_TURN = [[[1, 2, 3, 0]], [[1, 0, 3, 2], [2, 3, 0, 1]], [[1, 2, 3, 0], [0, 3, 2, 1]]]


class Planted(NamedTuple):
    """A symmetry: where each slot goes, what each orbit's labels become, and a mirror's sign."""

    slots: list[int]
    labels: list[list[int]]
    sign: int

    def value(self, slot, value, pieces):
        orbit, modulus = pieces.orbit_of[slot], pieces.slot_moduli[slot]
        label, twist = divmod(value, modulus)
        return pieces.turned(slot, self.labels[orbit][label] * modulus, self.sign * twist)

    def board(self, board, pieces):
        image = [ANY] * len(board)
        for slot, value in enumerate(board):
            if value != ANY:
                image[self.slots[slot]] = self.value(slot, value, pieces)
        return tuple(image)

    def guard(self, guard, pieces):
        images = []
        for slot, condition in guard:
            target, values = self.slots[slot], allowed_values(condition, slot, pieces)
            values = [self.value(slot, value, pieces) for value in values]
            images.append((target, condition_of(values, target, pieces)))
        return images

    def case(self, case, pieces):
        source, twist = [0] * pieces.slots, [0] * pieces.slots
        for slot, target in enumerate(self.slots):
            source[target] = self.slots[case.source[slot]]
            twist[target] = self.sign * case.twist[slot] % pieces.slot_moduli[slot]
        return Case(tuple(source), tuple(twist), conjunction(self.guard(case.guard, pieces)))


def symmetric_puzzles(max_states=3_000, without=(), also=()):
    """Puzzles of at most `max_states` arrangements, which declare none of their symmetries.

    Only a seed is drawn: Hypothesis's own choices lean to moves that move nothing.
    """
    allowed = [feature for feature in (*FEATURES, *also) if feature not in without]
    seeds = st.randoms(use_true_random=True)
    return seeds.map(lambda random: symmetric_puzzle(random, max_states, allowed))


def symmetric_puzzle(random, max_states=3_000, allowed=FEATURES):
    has = {name for name in allowed if random.random() < (0.6 if name in LIKELY else 0.3)}
    groups = AROUND_THE_HALF_TURN if "fixed moves" in has else GROUPS
    group = PermutationGroup(*map(Permutation, random.choice(groups)))
    pieces, home, rings = _draw_pieces(random, has, group.degree, max_states)
    planted = [
        _planted(element, rings, pieces, "mirrors" in has)
        for element in sorted(group.elements, key=list)
    ]
    goals = [home, _draw_board(random, home, pieces)][: 1 + ("several goals" in has)]
    if "open goals" in has:
        goals = [tuple(ANY if random.randint(0, 2) == 2 else v for v in goal) for goal in goals]
    goals = sorted({each.board(goal, pieces) for goal in goals for each in planted})
    drawn = [_draw_case(random, pieces, "guards" in has) for _ in range(random.randint(1, 2))]
    if "fixed moves" in has:
        half_turn = _planted(HALF_TURN, rings, pieces, mirrors=False)
        drawn = [_commuting(random, case, half_turn, pieces) for case in drawn]
    if "guards on twists" in has:
        drawn[-1] = drawn[-1]._replace(guard=(_draw_values(random, pieces),))
    moves = [(case,) for case in drawn]
    if "setting" in has and (setting := _draw_setting(random, pieces)):
        moves.append(setting)
        has.add("one-way")
    cases = dict.fromkeys(
        tuple(each.case(case, pieces) for case in move) for move in moves for each in planted
    )
    forbidden = (
        _draw_forbidden(random, planted, [home, *goals], pieces) if "forbidden" in has else ()
    )
    zeros = [random.randrange(modulus) for modulus in pieces.slot_moduli]
    metrics = ["quarter", "powers"][: 1 + (len(cases) <= 4)]
    fields = {
        "pieces": pieces,
        "generators": {
            f"M{n}": tuple(_rebased(case, zeros, pieces) for case in move)
            for n, move in enumerate(cases)
        },
        "goal_patterns": tuple(_twisted(goal, zeros, pieces) for goal in goals),
        "home": _twisted(home, zeros, pieces),
        "forbidden": forbidden,
        "metric": "one-way" if "one-way" in has else random.choice(metrics),
    }
    if "wrong slots" in has:
        fields["wrong"] = random.randint(1, 2)
    if currently_in_test_context():
        note(f"PermutationPuzzle(**{fields!r})")
    return PermutationPuzzle(**fields)


def _arrangements(orbits):
    return prod(
        factorial(len(tokens))
        // prod(map(factorial, Counter(tokens).values()))
        * prod(token.modulus for token in tokens)
        for tokens in orbits
    )


def _draw_pieces(random, has, points, max_states):
    """The pieces, the home state, and each ring's slots. A ring that is too many is left out."""
    moduli = random.choices([3, 3, 2, 4] if "twists" in has else [1], k=1 + ("orbits" in has))
    tokens, sizes = [[] for _ in moduli], [[] for _ in moduli]
    for number, size in enumerate([points, *random.choices([points, 1], k=4)]):
        orbit = number % len(moduli)
        first = len({token.label for token in tokens[orbit]})
        alike = "identical pieces" in has and random.random() < 0.5
        own = 1 if "ignored twists" in has and random.random() < 0.5 else moduli[orbit]
        for modulus in (own, 1) if number == 0 else (own,):  # the first ring must fit
            ring = [Token(str(first + n * (not alike)), 0, modulus) for n in range(size)]
            if _arrangements([*tokens[:orbit], tokens[orbit] + ring, *tokens[orbit + 1 :]]) <= max(
                max_states, factorial(points)
            ):
                tokens[orbit] += ring
                sizes[orbit].append(size)
                break
    orbits = [Orbit(f"O{n}", len(each), moduli[n]) for n, each in enumerate(tokens) if each]
    flat = [token for each in tokens for token in each]
    pieces, rings = Pieces.of(orbits, flat), []
    for size in (size for each in sizes for size in each):
        first = rings[-1].stop if rings else 0
        rings.append(range(first, first + size))
    home = pieces.encode(flat)
    # A ring's labels follow their slots, or stay as they are: then home has several images.
    follow = ["several goals" not in has or random.random() < 0.5 for _ in rings]
    labels = [[home[slot] // pieces.slot_moduli[slot] for slot in ring] for ring in rings]
    return pieces, home, list(zip(rings, labels, follow, strict=True))


def _planted(element, rings, pieces, mirrors):
    slots, labels = [], [list(range(len(names))) for names in pieces.labels]
    for ring, held, follow in rings:
        images = list(element) if len(ring) > 1 else [0]
        slots += [ring[image] for image in images]
        for label, image in zip(held, images, strict=True) if follow else ():
            labels[pieces.orbit_of[ring.start]][label] = held[image]
    return Planted(slots, labels, element.signature() if mirrors else 1)


def _draw_board(random, home, pieces):
    shuffled = [home[slot] for span in pieces.spans for slot in random.sample(span, len(span))]
    twists = [random.randrange(modulus) for modulus in pieces.slot_moduli]
    return _twisted(shuffled, twists, pieces)


def _draw_case(random, pieces, guards):
    source = [slot for span in pieces.spans for slot in random.sample(span, len(span))]
    twist = [random.randrange(modulus) for modulus in pieces.slot_moduli]
    guard = [_draw_condition(random, pieces)] if guards and random.randint(0, 2) < 2 else []
    return Case(tuple(source), tuple(twist), tuple(guard))


def _commuting(random, case, swap, pieces):
    """`case` with its slots drawn anew, so that the symmetry `swap`, of order 2, fixes it."""
    source, twist = [0] * pieces.slots, list(case.twist)
    for span in pieces.spans:
        for size in (1, 2):
            cycles = sorted({tuple(sorted({slot, swap.slots[slot]})) for slot in span})
            cycles = [cycle for cycle in cycles if len(cycle) == size]
            for cycle, origin in zip(cycles, random.sample(cycles, len(cycles)), strict=True):
                for slot, old in zip(cycle, random.sample(origin, size), strict=True):
                    source[slot], twist[slot] = old, case.twist[cycle[0]]
    guard = conjunction([*case.guard, *swap.guard(case.guard, pieces)])
    return Case(tuple(source), tuple(twist), guard)


def _draw_condition(random, pieces):
    slot = random.randint(0, pieces.slots - 1)
    labels = range(len(pieces.labels[pieces.orbit_of[slot]]))
    return slot, frozenset(random.sample(labels, random.randint(1, len(labels))))


def _draw_values(random, pieces):
    slot = random.randrange(pieces.slots)
    values = sorted(all_values(slot, pieces))
    return slot, condition_of(random.sample(values, (len(values) + 1) // 2), slot, pieces)


def _draw_setting(random, pieces):
    """The cases of a move that makes one slot's twist 0, whatever it was."""
    slot, still = random.randrange(pieces.slots), Case.identity(pieces.slots)
    modulus, cases = pieces.slot_moduli[slot], []
    for twist in range(1, modulus):
        if values := [value for value in all_values(slot, pieces) if value % modulus == twist]:
            turns = tuple(-twist % modulus * (each == slot) for each in range(pieces.slots))
            cases.append(Case(still.source, turns, ((slot, condition_of(values, slot, pieces)),)))
    return tuple(cases)


def _draw_forbidden(random, planted, legal, pieces):
    """One label in one slot, and its images, unless a state that must be `legal` has it there."""
    slot, labels = _draw_condition(random, pieces)
    seed = [(slot, frozenset([min(labels)]))]
    images = dict.fromkeys(each.guard(seed, pieces)[0] for each in planted)
    met = any(
        board[slot] == ANY or board[slot] // pieces.slot_moduli[slot] in labels
        for board in legal
        for slot, labels in images
    )
    return () if met else tuple(images)


def _twisted(board, twists, pieces):
    return tuple(
        value if value == ANY else pieces.turned(slot, value, twists[slot])
        for slot, value in enumerate(board)
    )


def _rebased(case, zeros, pieces):
    """The same case, where slot s now reads `zeros[s]` for what was no twist."""
    rows = zip(case.twist, zeros, case.source, pieces.slot_moduli, strict=True)
    return case._replace(
        twist=tuple(
            (twist + zero - zeros[source]) % modulus for twist, zero, source, modulus in rows
        ),
        guard=tuple((slot, turned(each, zeros[slot], slot, pieces)) for slot, each in case.guard),
    )
