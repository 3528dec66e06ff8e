"""One level of a search over variables, a run of up to 64 states at a time."""

from typing import NamedTuple

from permsearch.jit.arrays import Bytes1, Ints1, Longs1, Longs2
from permsearch.jit.intrinsics import atomic_or, lowest_bit, shift_down
from permsearch.jit.options import Typed, inlined


class RunSteps(NamedTuple):
    """Cases, split between the lowest variables, which vary within a *run*, and the higher ones.

    A *link* joins the cases that test and change the higher variables alike. A run's number is
    read as a few digits, and each value of each digit has a row in `legal` and `jumps`.
    """

    run: int  # how many states a run holds
    radices: Longs1  # [digit]
    legal: Longs2  # [row, element]: a bit for each link whose guard that value meets
    jumps: Longs2  # [row, link]: what the link adds to the index, for that digit
    first_shift: Ints1  # [link + 1]
    shifts: Longs2  # [shift, (the states of a run that it moves, by how much they rotate)]


@inlined
def _shifted(steps: RunSteps, link: int, states: int) -> int:
    """Where in their runs `link` puts the `states` of one run."""
    moved = 0
    for shift in range(steps.first_shift[link], steps.first_shift[link + 1]):
        some, places = states & steps.shifts[shift, 0], steps.shifts[shift, 1]
        moved |= some << places | shift_down(some, -places & 63)
    return moved


@inlined
def _add(seen: Longs1, earlier: Longs1, touched: Bytes1, element: int, states: int) -> None:
    if states and states & ~earlier[element] and states & ~seen[element]:
        atomic_or(earlier, element, states & ~seen[element])
        touched[element >> 6] = 1


@inlined
def _follow(
    steps: RunSteps,
    run: int,
    states: int,
    seen: Longs1,
    earlier: Longs1,
    touched: Bytes1,
    rows: Longs1,
) -> None:
    """Push the `states` of one run along every link that is legal there."""
    rest, first_row = run, 0
    for digit in range(len(rows)):
        higher = rest // steps.radices[digit]
        rows[digit] = first_row + rest - higher * steps.radices[digit]
        rest, first_row = higher, first_row + steps.radices[digit]
    for element in range(steps.legal.shape[1]):
        links = -1
        for digit in range(len(rows)):
            links &= steps.legal[rows[digit], element]
        while links:
            link = 64 * element + lowest_bit(links)
            links &= links - 1
            moved, start = _shifted(steps, link, states), run * steps.run
            if moved:
                for digit in range(len(rows)):
                    start += steps.jumps[rows[digit], link]
                _add(seen, earlier, touched, start >> 6, moved << (start & 63))
                if start & 63:  # a run may straddle two elements
                    _add(seen, earlier, touched, (start >> 6) + 1, shift_down(moved, -start & 63))


@Typed
def push_runs(
    steps: RunSteps,
    seen: Longs1,
    earlier: Longs1,
    fresh: Bytes1,
    touched: Bytes1,
    first: int,
    end: int,
    rows: Longs1,
) -> None:
    """Advance the blocks `first:end`, of 64 elements each, by pushing their frontier along links.

    Only `fresh` blocks have a frontier. Those that gain a state are marked in `touched`. `rows`
    is room for one number a digit.
    """
    whole = shift_down(-1, 64 - steps.run)
    for block in range(first, end):
        for element in range(64 * block, 64 * (block + fresh[block])):
            frontier = seen[element] & ~earlier[element]
            if frontier:
                atomic_or(earlier, element, frontier)
            while frontier:
                run = (64 * element + lowest_bit(frontier)) // steps.run
                start = run * steps.run - 64 * element
                if start >= 0:
                    states = shift_down(frontier, start) & whole
                    frontier &= ~(whole << start)
                else:
                    states = frontier << -start & whole
                    frontier &= ~shift_down(whole, -start)
                _follow(steps, run, states, seen, earlier, touched, rows)
