"""Scrambles, against a replay."""

import permsearch


def test_a_scramble_with_slices_leads_to_its_state():
    cube = permsearch.load("cube3:slices=true")
    states = [cube.play(moves) for moves in ("M U R", "M U M' U2 E F", "R U")]
    assert [cube.play(moves) for moves in permsearch.scrambles(cube, states)] == states
