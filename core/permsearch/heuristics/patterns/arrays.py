"""How the IDA* kernel remembers the bounds of a sum of databases. Needs no Numba.

A move changes only one table of a sum. So each has a *memo*: the lane after its fields, which a
child inherits with its other sums. It holds KNOWN + the bound, and moving a piece of that table
adds STALE. A root's memo is 0, so it is current only where its top two bits are those of KNOWN.
"""

KNOWN, STALE = 1 << 14, 1 << 15
