import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy.combinatorics.free_groups import free_group

from permsearch import InputError, PermutationPuzzle, read_sequence

NAMES = {"R", "U", "F", "F2", "3-4", "(F)2", "1", "2", "2R", "a:b"}
GROUP, R, U = free_group("R U")


def _amounted(pair):
    (text, value), amount = pair
    return f"({text}){abs(amount)}" + "'" * (amount < 0), value**amount


def _grow(parts):
    two = st.tuples(parts, parts)
    return st.one_of(
        st.tuples(parts, st.integers(-3, 3)).map(_amounted),
        two.map(lambda p: (f"{p[0][0]} {p[1][0]}", p[0][1] * p[1][1])),
        two.map(lambda p: (f"[{p[0][0]}: {p[1][0]}]", p[0][1] * p[1][1] / p[0][1])),
        two.map(lambda p: (f"[{p[0][0]},{p[1][0]}]", p[0][1] * p[1][1] / p[0][1] / p[1][1])),
    )


@given(
    st.recursive(st.sampled_from([("R", R), ("U'", U**-1), ("R3'", R**-3)]), _grow, max_leaves=8)
)
def test_sequences_agree_with_a_free_group(case):
    text, expected = case
    value = GROUP.identity
    for name, amount in read_sequence(text, NAMES):
        value *= {"R": R, "U": U}[name] ** amount
    assert value == expected


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("", []),
        ("R\u2019 U\u2032,R\uff12", [("R", -1), ("U", -1), ("R", 2)]),
        ("F2 F2' F3 (F)2 (F)3", [("F2", 1), ("F2", -1), ("F", 3), ("(F)2", 1), ("F", 3)]),
        ("(3-4 a:b)' 2R2", [("a:b", -1), ("3-4", -1), ("2R", 2)]),
        ("R . U0 // U\n(U)(R) # R", [("R", 1), ("U", 1), ("R", 1)]),
        ("""['R', "U'"]""", [("R", 1), ("U", -1)]),
        ("[(1), (2)]", [("1", 1), ("2", 1), ("1", -1), ("2", -1)]),
    ],
)
def test_spellings(text, steps):
    assert read_sequence(text, NAMES) == steps


def test_notations_that_map_onto_reserved_names():
    names = ["U_SQ_", "D_SQ_", "_SLASH_", "UR_PLUS_", "R_PLUSPLUS_"]
    cycles = {name: f"({n} {n + 1} {n + 2} {n + 3} {n + 4})" for n, name in enumerate(names)}
    puzzle = PermutationPuzzle.from_cycles(cycles, range(9), metric="quarter")
    text = "(1, -2)/ (0,3) UR3- R++ // (1, 1) /"
    meant = puzzle.play("U_SQ_ D_SQ_2' _SLASH_ D_SQ_3 UR_PLUS_3' R_PLUSPLUS_")
    assert puzzle.play(text) == puzzle.variant(define={"X": text}).play("X") == meant


@given(
    st.lists(st.sampled_from(["R", "R'", "U2", "U12'", "F2", "F2'", "F3", "Rw", "Rw2"]), max_size=8)
)
def test_spaces_may_be_left_out(words):
    names = {"R", "U", "F", "F2", "Rw"}
    spaced = read_sequence(" ".join(words), names)
    assert read_sequence("".join(words), names, unspaced=True) == spaced
    assert read_sequence(f"({''.join(words * 30)})", names, unspaced=True) == spaced * 30


@pytest.mark.parametrize(
    ("text", "cause"),
    [("UR2R", "'UR2R' can be split in several ways"), ("12", "unknown"), ("RUx", "move 'RUx'")],
)
def test_moves_without_spaces_are_never_guessed_at(text, cause):
    with pytest.raises(InputError, match=cause):
        read_sequence(text, NAMES, unspaced=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("R r", "unknown move 'r': the moves are "),
        ("12", "unknown move '12'"),
        ("RU'", "separate moves with spaces"),
        ("(R U", "not closed"),
        ("R)", "out of place"),
        ("[R U]", "two parts"),
        ("[R, U, F]", "two parts"),
        ("(R)'2", "amount"),
        ("[1, 2]", "list or a commutator"),
        ("(" * 5000, "brackets inside"),
        ("R999999999999", "too many moves"),
        ("R" + "9" * 5000, "too many moves"),
        ("[R, " * 40 + "U" + "]" * 40, "too many moves"),
        ("((R U)40000)0 " * 1000, "too many moves"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read_sequence(text, NAMES)
