"""`forbidden` with `and`, held to a search that strikes out states of the unrestricted puzzle."""

from collections import Counter
from random import Random

import networkx as nx
import pytest

import permsearch
from permsearch import InputError, PermutationPuzzle
from permsearch.formats.export import export

WOLF = """
values = ["L", "R"]
goal = "RRRR"
metric = "quarter"
forbidden = [
    "0=L and 1=R and 2=R", "0=R and 1=L and 2=L", "0=L and 2=R and 3=R", "0=R and 2=L and 3=L",
]
[moves]
alone = "0:=R if 0=L"
wolf = "0:=R 1:=R if 0=L and 1=L"
goat = "0:=R 2:=R if 0=L and 2=L"
cabbage = "0:=R 3:=R if 0=L and 3=L"
"""


def test_the_farmer_crosses_seven_times(tmp_path):
    (tmp_path / "wolf.toml").write_text(WOLF)
    wolf = permsearch.load(tmp_path / "wolf.toml")
    (tmp_path / "copy.toml").write_text(export(wolf, "toml"))
    for puzzle in wolf, permsearch.load(tmp_path / "copy.toml"):
        assert [result.length for result in permsearch.solutions(puzzle, "LLLL")] == [7, 7]
        assert permsearch.census(puzzle).total == 10
        with pytest.raises(InputError, match="0=L and 1=R and 2=R is forbidden"):
            puzzle.parse("LRRL")


@pytest.mark.parametrize("seed", range(12))
def test_no_search_enters_or_counts_a_forbidden_state(seed):
    random = Random(seed)
    moves, goal = {"L": "(0 1 2 3 4)", "X": "(0 1)"}, "ab???" if seed % 2 else "abcde"
    options = {"home": "abcde", "metric": "quarter"}
    pairs = [
        list(zip(random.sample(range(5), 2), random.sample("abcde", 2), strict=True))
        for _ in range(3)
    ]

    def legal(text):
        return not any(all(text.split()[slot] == label for slot, label in pair) for pair in pairs)

    pairs = [pair for pair in pairs if any("abcde"[slot] != label for slot, label in pair)]
    forbidden = [" and ".join(f"{slot}={label}" for slot, label in pair) for pair in pairs]
    free = PermutationPuzzle.from_cycles(moves, goal, **options)
    puzzle = PermutationPuzzle.from_cycles(moves, goal, forbidden=forbidden, **options)
    states = [state for state in map(free.ranker.unrank, range(120)) if legal(free.format(state))]
    graph = nx.Graph((s, child) for s in states for _, child in free.successors(s)).subgraph(states)
    distances = nx.multi_source_dijkstra_path_length(graph, set(filter(free.is_goal, states)))
    levels = Counter(distances.values())
    assert puzzle.count() in (None, len(distances))
    for engine in "python", "compiled":
        assert permsearch.census(puzzle, engine=engine).counts == [
            levels[d] for d in sorted(levels)
        ]
        for state in random.sample(states, 3):
            result = permsearch.solve(puzzle, state, strategy="astar", engine=engine)
            assert result.length == distances.get(state)
