from pathlib import Path

import pytest

ROADS = Path(__file__).parents[2] / "examples" / "roads.py"


def test_the_page_has_the_order_of_the_rows(cli, visit, tmp_path):
    done = cli("solve", ROADS, "--trace", "--strategy", "idastar", "--html", tmp_path / "a.html")
    rows = [line.split() for line in done.lines if line.split()[0].isdigit()][:-1]
    page = visit((tmp_path / "a.html").read_text(encoding="utf-8"))
    assert len(rows) > 6
    for _, g, h, _, town in rows:
        page.keyboard.press("ArrowRight")
        assert page.inner_text(".told").startswith(f"Expand {town}, with g = {g} and h = {h}.")


def test_json_has_a_line_for_each_expansion_and_then_the_result(cli):
    *steps, result = cli("solve", ROADS, "Elm", "--trace", "--json").records
    shown = [(each["state"], each["g"], each["h"], each["frontier"]) for each in steps]
    assert (shown, result["cost"]) == ([("Elm", 0, 7, 3), ("Hazel", 5, 4, 3)], 10)


@pytest.mark.parametrize("option", ["--engine=compiled", "--quick", "--all", "--print=length"])
def test_what_a_trace_cannot_do_is_refused(cli, option):
    done = cli("solve", ROADS, "Ash", "--trace", option)
    assert (done.status, done.out) == (2, "") and "--trace" in done.err
