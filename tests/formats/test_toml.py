import pytest

from permsearch import InputError, PermutationPuzzle
from tests.formats.oracle import layers, read, rules

HEAD = 'goal = "a b c d"\nmetric = "quarter"\n'
MOVES = '[moves]\nA = "(0 1 2)"\n'


def test_the_examples(examples):
    assert sum(layers(read(examples / "theta.toml"))) == 7 * 120  # Wilson's exceptional graph
    assert sum(layers(read(examples / "rings.toml"))) == 3150  # 10! / (4! 2! 4!)
    dials = read(examples / "dials.toml")
    assert dials.format(dials.play("T")) == "3:1 1 2:2 4 / c a b"
    assert dials.play("W") == dials.play("L T T T L'")
    with pytest.raises(InputError, match="not legal"):
        dials.play("T L")


@pytest.mark.parametrize(
    "text",
    [
        HEAD + MOVES,
        f"```toml\n{HEAD.replace('quarter', 'Quarter')}{MOVES}```\n",
        HEAD + 'base = 1\n[moves]\nA = "(1,2,3)"',
        HEAD + "[moves]\nA = { to = [1, 2, 0, 3] }",
        HEAD + "base = 1\n[moves]\nA.from = [3, 1, 2, 4]",
        HEAD.replace('"a b c d"', '["a", "b", "c", "d"]') + MOVES,
        HEAD.replace('"a b c d"', '"""\na b\nc d\n"""') + MOVES,
        (HEAD + MOVES).replace(" ", "\xa0").replace("1", "\uff11").replace("\n", "\r\n"),
        (HEAD + MOVES).replace('"quarter"', "\u201cquarter\u201d"),
        HEAD + MOVES.replace("(0 1 2)", "\uff080;\uff11 2)"),
    ],
)
def test_ways_to_write_one_puzzle(save, text):
    twin = PermutationPuzzle.from_cycles({"A": "(0 1 2)"}, "abcd", metric="quarter")
    assert rules(read(save("a.toml", text, "utf-16"))) == rules(twin)


def test_goals_forbidden_positions_and_named_edges(save):
    text = """goal = ["_ ? ?", "? ? _"]\nhome = "_ a b"\nblank = "_"\nforbidden = ["0=b"]
        symmetries = ["(0 2)"]\nabstractions = ["_ x x"]\n[edges]\nR = [[0, 1], [1, 2]]
        L = [[1, 0], [2, 1]]\n[drawing]\ngrid = [1, 3]"""
    puzzle = read(save("a.toml", text))
    assert {puzzle.format(goal) for goal in puzzle.goals} == {"_ a b", "_ b a", "a b _"}
    assert puzzle.format(puzzle.play("R R")) == "a b _" and layers(puzzle) == [3, 1]
    assert [cell.x for cell in puzzle.drawing.cells] == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('gaol = "ab"', "unknown key 'gaol'.*did you mean goal"),
        (HEAD + MOVES + "[drawing]\ngird = [2, 2]", "did you mean grid"),
        (HEAD + "[orbits]\nA = { size = 4, modulo = 2 }\n" + MOVES, "did you mean modulus"),
        (HEAD + "[moves]\nA = { form = [1, 0, 2, 3] }", "did you mean from"),
        (HEAD + "[moves]\nA = [1, 0, 2, 3]", "bare list"),
        (HEAD + '[moves]\nA = ""', "is empty"),
        (HEAD + '[moves]\nA = "(0 4)"', "move A: there is no slot 4"),
        (HEAD + MOVES + '[aliases]\nA = "()"', "two moves called A"),
        (HEAD + MOVES + "[drawing]\ngrid = [2, 3]", "does not have 4 slots"),
        (HEAD + MOVES + "[drawing]\ncells = [[0, nan, 1]]", "a position is two numbers"),
        (HEAD + 'examples = ["abca"]\n' + MOVES, "examples: label a is repeated"),
        (HEAD + "base = true\n" + MOVES, "base must be a whole number"),
        (HEAD, "there are no moves"),
        (HEAD + "forbidden = [3]\n" + MOVES, "give forbidden as a list of texts, not 3"),
        (HEAD + "home = 1979-05-27\n" + MOVES, "give home as text or a list"),
        ("goal = { a = 1 }\n" + MOVES, "give a goal as text"),
        ('goal = "01"\nedges = 1', "give the edges as a list"),
        ('goal = "01"\nvalues = { a = 1 }\n' + MOVES, "values: give a list"),
        (MOVES, "'goal' is missing"),
        ('goal = "abcd"\n' + MOVES, "give a metric"),
        ('goal = "abcd"\n' + MOVES + 'metric = "quarter"', r"metric is inside \[moves\]"),
        ("goal = \n", "not valid TOML.*line 1"),
        ("goal = " + "[" * 100_000, "nested too deeply"),
        ("a." * 100_000 + "a = 1", "over 100 dots"),
    ],
    ids=lambda value: value[-20:],
)
def test_faults(save, text, cause):
    with pytest.raises(InputError, match=rf"a\.toml.*{cause}"):
        read(save("a.toml", text))


def test_a_named_goal_may_be_called_edges(tmp_path):
    path = tmp_path / "named.toml"
    path.write_text(HEAD + MOVES + '[named_goals]\nedges = "? b ? d"')
    puzzle = read(path).variant(goals=["edges"])
    assert sorted(map(puzzle.format, puzzle.goals)) == ["a b c d", "c b a d"]
    path.write_text(HEAD + MOVES + "[named_goals]\nedges = [[0, 1], [1, 2]]")
    with pytest.raises(InputError, match="named goal edges"):
        read(path)
