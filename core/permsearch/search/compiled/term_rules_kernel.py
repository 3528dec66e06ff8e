"""What the searches over terms share: the legal moves, and their effect on the heuristic."""

from permsearch.heuristics.terms.arrays import CompiledTerms, TermRules
from permsearch.jit.arrays import Shorts1
from permsearch.jit.options import inlined
from permsearch.jit.stepping import legal


@inlined
def next_legal(rules: TermRules, case: int, state: Shorts1) -> int:
    """The first legal case from `case` on, or the number of cases."""
    while case < len(rules.gates):
        gate = rules.gates[case]
        if rules.passes[gate.row + state[gate.slot]] and legal(rules.steps, case, state):
            break
        case += 1
    return case


@inlined
def change(terms: CompiledTerms, case: int, state: Shorts1) -> int:
    """What `case` adds to the sum of `state`, without making the child."""
    total = 0
    for row in range(terms.first[case], terms.first[case + 1]):
        term = terms.terms[row]
        total += terms.entries[term.offset + state[term.high] * term.stride + state[term.low]]
    return total


@inlined
def estimate(terms: CompiledTerms, excess: int) -> int:
    """The heuristic's value."""
    scaled = max(excess, 0) * terms.multiplier
    return scaled if terms.divisor == 1 else (scaled + terms.divisor - 1) // terms.divisor
