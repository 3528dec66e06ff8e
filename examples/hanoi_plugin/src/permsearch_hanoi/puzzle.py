"""A state space written by hand: its own State, Move and Ranker."""

from dataclasses import dataclass
from itertools import permutations

from permsearch import InputError, Move, Puzzle, Ranker, State, Verdict

PEG_NAMES = "ABCDEFGH"
MAX_DISKS = 64


@dataclass(frozen=True, slots=True)
class Towers(State):
    """The peg of each disk, smallest disk first. The order on a peg follows from the sizes."""

    pegs: tuple[int, ...]

    def top(self, peg: int) -> int:
        """The smallest disk on `peg`. An empty peg counts as a disk larger than any."""
        return self.pegs.index(peg) if peg in self.pegs else len(self.pegs)


class Transfer(Move[Towers]):
    """Lift the top disk of one peg onto another."""

    def __init__(self, source: int, target: int) -> None:
        self.source, self.target = source, target
        self.name = PEG_NAMES[source] + PEG_NAMES[target]

    def apply(self, state: Towers) -> Towers | None:
        disk = state.top(self.source)
        if disk >= state.top(self.target):
            return None
        return Towers((*state.pegs[:disk], self.target, *state.pegs[disk + 1 :]))

    def predecessors(self, state: Towers) -> list[Towers]:
        before = Transfer(self.target, self.source).apply(state)
        return [] if before is None else [before]


class TowersRanker(Ranker[Towers]):
    """A state as a number in base `pegs`, whose lowest digit is the smallest disk's peg."""

    def __init__(self, disks: int, pegs: int) -> None:
        self.disks, self.pegs, self.size = disks, pegs, pegs**disks

    def rank(self, state: Towers) -> int:
        return sum(peg * self.pegs**disk for disk, peg in enumerate(state.pegs))

    def unrank(self, index: int) -> Towers:
        if not 0 <= index < self.size:
            raise InputError(f"rank {index} is out of range: ranks run from 0 to {self.size - 1}")
        return Towers(tuple(index // self.pegs**disk % self.pegs for disk in range(self.disks)))


class Hanoi(Puzzle[Towers]):
    """Move a tower of disks to the last peg, never putting a disk on a smaller one."""

    description = (
        "Type the peg of each disk as a letter, smallest disk first. The move AB lifts the top "
        "disk of peg A onto peg B. The goal is every disk on the last peg."
    )

    def __init__(self, disks: int = 3, pegs: int = 3) -> None:
        if not 1 <= disks <= MAX_DISKS or not 3 <= pegs <= len(PEG_NAMES):
            raise InputError(
                f"{disks} disks on {pegs} pegs: it takes 1 to {MAX_DISKS} disks, "
                f"and 3 to {len(PEG_NAMES)} pegs"
            )
        self.disks, self.pegs = disks, pegs
        self.name = f"hanoi:{disks},pegs={pegs}"
        self.version = f"1, {disks} disks, {pegs} pegs"  # lets tables be stored
        self.moves = [Transfer(*pair) for pair in permutations(range(pegs), 2)]
        self.goals = [Towers((pegs - 1,) * disks)]
        self.ranker = TowersRanker(disks, pegs)
        self.examples = ["A" * disks]

    def parse(self, text: str) -> Towers:
        letters, names = "".join(text.upper().split()), PEG_NAMES[: self.pegs]
        if len(letters) != self.disks or not set(letters) <= set(names):
            raise ValueError(f"give one of the letters {names} for each of the {self.disks} disks")
        return Towers(tuple(map(names.index, letters)))

    def format(self, state: Towers) -> str:
        return "".join(PEG_NAMES[peg] for peg in state.pegs)

    def heuristic(self, state: Towers) -> int:
        """Each disk that is not on the last peg must move."""
        return self.disks - state.pegs.count(self.pegs - 1)

    def solvability(self, state: Towers) -> Verdict:
        return Verdict(True, "any position can reach any other")

    def count(self) -> int:
        return int(self.pegs**self.disks)
