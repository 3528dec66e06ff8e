from pathlib import Path

ROADS = Path(__file__).parents[2] / "examples" / "roads.py"


def test_each_strategy_has_a_column(cli):
    done = cli("compare", ROADS, "Ash", "--trace", "--strategy=dijkstra", "--strategy=greedy")
    assert done.lines[3].split() == ["3", "Birch", "Fir"]
    assert done.lines[-1].startswith("greedy + own: 3 expansions; 3 moves costing 24")


def test_it_takes_one_state(cli):
    assert "one STATE, not 2" in cli("compare", ROADS, "Ash", "Elm", "--trace").err
    assert "combined with --random" in cli("compare", ROADS, "--trace", "-n", 3).err
