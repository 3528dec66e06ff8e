"""What things cost on a machine, for every choice of an engine, a table or a builder.

Times are in seconds, on one core. They only decide which method runs, and never what is proven, so
being out by a factor of two costs a little time. tests/benchmarks/planner.py shows whether the
choices are still good. How the time is then divided is in `solving/shares.py`.
"""

#: Importing Numba and loading the first cached kernels. A three-move search of `lrx:8` on the
#: compiled engine was timed at 0.58 s when it was the first in its process.
NUMBA_LOAD = 0.6
#: Setting up a compiled search once Numba is loaded. That search took 3 ms the second time, and
#: larger puzzles take longer.
KERNEL_START = 0.008
#: A node of a breadth-first search in Python. On `lrx:9` it was timed at 4.7 microseconds.
PYTHON_NODE = 4e-6
#: A node is reckoned to cost the same up to so many slots, and beyond that in proportion. In Python
#: it was timed at 5.7 microseconds on `lrx:32`, and at 11 on `lrx:128`.
USUAL_SLOTS = 32

#: A job of fewer nodes is over in Python before the compiled engine could begin it.
NODES_WHILE_NUMBA_LOADS = round(NUMBA_LOAD / PYTHON_NODE)
NODES_WHILE_KERNEL_STARTS = round(KERNEL_START / PYTHON_NODE)

#: Starting and ending one level of a compiled breadth-first search, however few states it holds.
#: On a cycle of 323,323 states, a level took 0.1 ms over keys and 0.3 ms over bitmaps.
COMPILED_LEVEL = 2e-4
#: Where the levels have fewer nodes than this, Python is the faster engine at any depth.
NODES_WHILE_LEVEL_STARTS = round(COMPILED_LEVEL / PYTHON_NODE)

# Building tables. These are estimates, by which the builders are compared with each other and with
# a search. tests/benchmarks/census.py and symmetry.py time the builders.
TABLE_START = 0.05  # numbering the states and making the arrays, once Numba is loaded
REDUCED_START = 0.1  # the maps of a table that is reduced by symmetry
KEYED_EDGE = 6e-8  # to follow one move among packed keys, with its cache miss
MASKED_EDGE = 1e-9  # to follow one move, where variables are moved a run of states at a time
HALVED_EDGE = 6e-9  # to follow one move by look-ups for the two halves of a state
RANKED_SLOT = 5e-9  # for each slot of a state that is ranked
BATCH_LOOK_UP = 2e-7  # to find the entry of one state of many, in NumPy
TABLE_ENTRY = 1e-8  # to record and store one entry
# Each of these is summed over all the levels of a sweep.
LANE_SHUFFLE = 2.5e-8  # to apply one move to one lane of a bitmap
WORD_SCAN = 8e-9  # to scan 64 bits
STATE_PROBES = 1.6e-8  # to look at one state through every move
BLOCK_CLASS = 1.5e-7  # to find a block's class under the symmetries
BLOCK_LINK = 6e-7  # to make and follow a link between two classes

# A set of pattern databases: choosing it, and then building each byte. These too are estimates.
DATABASES_START, DATABASE_BYTE = 0.5, 4e-8

#: Products of permutations of up to 255 points, as a stabiliser chain makes them: an estimate. It
#: sizes the budgets in groups/budgets.py, so a change also changes which verdicts are "unknown".
GROUP_PRODUCTS_A_SECOND = 4_000_000


def node_weight(slots: int) -> float:
    """How many nodes of a usual size cost as much as one of so many slots."""
    return max(slots / USUAL_SLOTS, 1)
