"""Hand-written puzzles that obey the laws, for tests to use and to spoil."""

from permsearch import Move, Puzzle, Ranker, Verdict

SIZE = 20


class Step(Move):
    def __init__(self, name, amount):
        self.name, self.amount = name, amount

    def apply(self, state):
        return (state[0] + self.amount,) if 0 <= state[0] + self.amount < SIZE else None

    def predecessors(self, state):
        return [(state[0] - self.amount,)] if 0 <= state[0] - self.amount < SIZE else []


class Places(Ranker):
    size = SIZE

    def rank(self, state):
        return state[0]

    def unrank(self, index):
        return (index,)


class Ladder(Puzzle):
    """Climb down to 0, two rungs at a time. The odd rungs lead nowhere."""

    name = "ladder"
    moves = (Step("up", 2), Step("down", -2))
    goals = ((0,),)
    ranker = Places()
    examples = ("6", "3")

    def parse(self, text):
        if not 0 <= int(text) < SIZE:
            raise ValueError(f"the rungs run from 0 to {SIZE - 1}")
        return (int(text),)

    def format(self, state):
        return str(state[0])

    def heuristic(self, state):
        return state[0] // 2

    def solvability(self, state):
        return Verdict(state[0] % 2 == 0, "an odd rung")

    def count(self):
        return SIZE // 2


class Arithmetic(Move):
    def __init__(self, name, apply):
        self.name, self._apply = name, apply

    def apply(self, state):
        return self._apply(state)


class Endless(Puzzle):
    """The least that a puzzle can be: infinitely many states, no listed goal, no way back."""

    moves = (Arithmetic("double", lambda n: 2 * n), Arithmetic("add", lambda n: n + 1))
    examples = ("1",)

    def parse(self, text):
        return int(text)

    def format(self, state):
        return str(state)

    def is_goal(self, state):
        return state % 10 == 0
