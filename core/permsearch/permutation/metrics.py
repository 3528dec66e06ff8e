"""From generators to the moves of a search, and what each of those costs."""

from collections.abc import Collection, Iterator, Mapping
from math import gcd, lcm
from typing import NamedTuple

from permsearch.groups.permutations import cycles, gather
from permsearch.model.bounds import MAX_CELLS, MAX_MOVES, MAX_POWERS, at_most
from permsearch.model.costs import checked_cost
from permsearch.model.errors import InputError, suggestion
from permsearch.permutation.cases import Case, Cases, compose, inverse, overlap, power
from permsearch.permutation.pieces import Pieces

METRICS = ("quarter", "powers", "one-way")


class Expanded(NamedTuple):
    """The moves by name: as they are `searched`, and `whole`, as a scramble plays them.

    They differ for an inverse or a power of several cases. A search leaves out the cases that
    another move already has, and those that do nothing.
    """

    searched: dict[str, Cases]
    whole: dict[str, Cases]
    generator_of: dict[str, str]

    def cost(self, name: str, costs: Mapping[str, int]) -> int:
        """A power or an inverse that has no cost of its own costs what its generator does."""
        return costs.get(name) or costs.get(self.generator_of.get(name, name), 1)


def expand(
    generators: Mapping[str, Cases], metric: str | None, pieces: Pieces, extras: Mapping[str, Cases]
) -> Expanded:
    """Each generator, followed by those of its powers that `metric` adds and that are new.

    A power whose name would mean something else is written with brackets: `(F)2`.
    """
    if metric not in (None, *METRICS):
        raise InputError(f"unknown metric {metric!r}: choose from {', '.join(METRICS)}")
    known = {case for cases in generators.values() for case in cases}
    searched: dict[str, Cases] = {}
    whole: dict[str, Cases] = {}
    generator_of: dict[str, str] = {}
    for name, cases in generators.items():
        searched[name] = whole[name] = cases
        for amount, derived in _derived(name, cases, metric, pieces):
            new = tuple(case for case in derived if case not in known and case.moved)
            if not new:
                continue
            if overlap(new, pieces):
                raise InputError(
                    f"move {name} has no inverse, since two of its cases can lead to one state: "
                    "use the metric one-way, or split it"
                )
            known.update(new)
            full = power(cases, amount, pieces) if len(cases) > 1 else new
            full = new if overlap(full, pieces) else full
            suffix = str(abs(amount)) * (abs(amount) > 1) + "'" * (amount < 0)
            plain = name + suffix
            taken = (
                plain in generators or plain in whole or extras.get(plain, new) not in (new, full)
            )
            runs_together = name[-1] == "'" or (name[-1].isdigit() and suffix[0].isdigit())
            spelt = f"({name}){suffix}" if taken or runs_together else plain
            searched[spelt], whole[spelt], generator_of[spelt] = new, full, name
            at_most(len(known) * pieces.slots, MAX_CELLS, "cases times slots")
        at_most(len(searched), MAX_MOVES, "moves")
    return Expanded(searched, whole, generator_of)


def checked_costs(costs: object, moves: Collection[str]) -> dict[str, int]:
    """`costs`, checked: each key is one of `moves`, and each cost a positive whole number."""
    if not isinstance(costs, Mapping):
        raise InputError(f"the costs must be a mapping from the names of moves, not {costs!r}")
    for name in costs:
        if name not in moves:
            hint = suggestion(str(name), moves)
            raise InputError(f"a cost is given for {name!r}, which is not a move: {hint}")
    return {name: checked_cost(name, cost) for name, cost in costs.items()}


def _derived(
    name: str, cases: Cases, metric: str | None, pieces: Pieces
) -> Iterator[tuple[int, Cases]]:
    """Amounts and powers in move order: 2, 3, ... up to half the order, then ... -3, -2, -1."""
    if metric not in ("quarter", "powers"):
        return
    forward = _first_half(name, cases, pieces) if metric == "powers" else [cases]
    yield from enumerate(forward[1:], 2)
    for amount in range(len(forward), 0, -1):
        yield -amount, tuple(inverse(case, pieces) for case in forward[amount - 1])


def _first_half(name: str, cases: Cases, pieces: Pieces) -> list[Cases]:
    """The powers 1, 2, ... that, with their inverses, make up all powers of a move."""
    if len(cases) == 1:
        at_most(order(cases[0], pieces) - 1, MAX_POWERS, f"powers of move {name}")
    powers = [cases]
    while True:
        latest = tuple(case for case in compose(powers[-1], cases, pieces) if case.moved)
        undone = {inverse(case, pieces) for earlier in powers[-2:] for case in earlier}
        if not latest or set(latest) <= undone or latest in powers:
            return powers
        powers.append(latest)
        at_most(len(powers), MAX_POWERS, f"powers of move {name}")
        at_most(sum(map(len, powers)) * pieces.slots, MAX_CELLS, "cases times slots")


def order(case: Case, pieces: Pieces) -> int:
    """How many repetitions of `case`, twists included, give the identity."""
    result = 1
    for cycle in cycles(case.source, case.moved):
        modulus, twist = pieces.slot_moduli[cycle[0]], sum(gather(cycle, case.twist))
        result = lcm(result, len(cycle) * modulus // gcd(modulus, twist))
    return result


def without_inverse(moves: Mapping[str, Cases], pieces: Pieces) -> str | None:
    """The name of a move that no single move undoes, if there is one."""
    known = {case for cases in moves.values() for case in cases}
    for name, cases in moves.items():
        if any(inverse(case, pieces) not in known for case in cases):
            return name
    return None
