"""A user's own rank/unrank functions, and buggy ones. Each class's docstring says what is right."""

import itertools
import math

import numpy

from permsearch import Ranker


def rank(c):
    return sum(math.comb(x, i + 1) for i, x in enumerate(c))


def unrank(r, k=3):
    out = []
    for i in range(k, 0, -1):
        x = i - 1
        while math.comb(x + 1, i) <= r:
            x += 1
        out.append(x)
        r -= math.comb(x, i)
    return out[::-1]


class Colex(Ranker):
    "correct; returns lists"

    def __init__(self, n=52, k=5):
        self.k, self.size = k, math.comb(n, k)

    def rank(self, c):
        return rank(c)

    def unrank(self, r):
        return unrank(r, self.k)


class TooBig(Colex):
    "WRONG: size is C(53,5), so unrank gives card 52"

    def __init__(self):
        self.k, self.size = 5, math.comb(53, 5)

    def unrank(self, r):
        return tuple(unrank(r, 5))


class NotPerms(Ranker):
    "WRONG: unrank forgets to decode the Lehmer code, and rank to encode it"

    size = 720

    def unrank(self, r):
        return tuple(r // math.factorial(5 - i) % (6 - i) for i in range(6))

    def rank(self, s):
        return sum(d * math.factorial(5 - i) for i, d in enumerate(s))


class Duck:
    "correct; not a subclass"

    size = 56

    def rank(self, c):
        return rank(c)

    def unrank(self, r):
        return tuple(unrank(r))


class Mutates(Ranker):
    "Myrvold-Ruskey whose rank destroys its argument"

    size = 720

    def unrank(self, r):
        p = list(range(6))
        for n in range(6, 0, -1):
            r, d = divmod(r, n)
            p[n - 1], p[d] = p[d], p[n - 1]
        return p

    def rank(self, p):
        r, m = 0, 1
        for n in range(6, 0, -1):
            s = p[n - 1]
            j = p.index(n - 1)
            p[n - 1], p[j] = p[j], p[n - 1]
            r += s * m
            m *= n
        return r


class Float(Ranker):
    "WRONG above 2^53: uses / for //"

    size = math.factorial(20)

    def unrank(self, r):
        left = list(range(20))
        out = []
        for i in range(19, -1, -1):
            d = min(int(r / math.factorial(i)), i)
            r %= math.factorial(i)
            out.append(left.pop(d))
        return tuple(out)

    def rank(self, p):
        return sum(sum(y < x for y in p[i + 1 :]) * math.factorial(19 - i) for i, x in enumerate(p))


class Sets(Colex):
    "correct; frozensets"

    def unrank(self, r):
        return frozenset(unrank(r, self.k))

    def rank(self, s):
        return rank(sorted(s))


class Arrays(Colex):
    "correct; NumPy arrays"

    def unrank(self, r):
        return numpy.array(unrank(r, self.k))


class Strings(Ranker):
    "correct; Dyck words"

    W = sorted(
        "".join(w)
        for w in itertools.product("()", repeat=10)
        if all(w[:i].count("(") * 2 >= i for i in range(11)) and w.count("(") == 5
    )
    size = len(W)

    def unrank(self, r):
        return self.W[r]

    def rank(self, s):
        return self.W.index(s)


def family(n, k):
    return Colex(n, k)


def is_hand(cards, n, k):
    return len(set(cards)) == k and all(0 <= card < n for card in cards)
