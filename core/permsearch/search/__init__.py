"""The textbook's search algorithms, one a file. `compiled/` has their fast engines.

Read `astar.py` first.
"""

#: Where the registry finds each.
STRATEGIES = {
    "bfs": "permsearch.search.bfs:Bfs",
    "bidirectional": "permsearch.search.bidirectional:Bidirectional",
    "table": "permsearch.search.table:TableLookup",
    "astar": "permsearch.search.astar:AStar",
    "idastar": "permsearch.search.idastar:IdaStar",
    "iddfs": "permsearch.search.iddfs:Iddfs",
    "dijkstra": "permsearch.search.dijkstra:Dijkstra",
    "greedy": "permsearch.search.greedy:Greedy",
    "beam": "permsearch.search.beam:Beam",
    "dfs": "permsearch.search.dfs:Dfs",
    "mm": "permsearch.search.mm:MM",
    "bae": "permsearch.search.bae:Bae",
}
