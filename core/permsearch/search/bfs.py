"""Breadth-first search from the start."""

from typing import Any

from permsearch.model.context import Context
from permsearch.model.graph import Graph, Node, moves_to
from permsearch.model.puzzle import Puzzle
from permsearch.model.result import Result
from permsearch.permutation.puzzle import PermutationPuzzle
from permsearch.search.base import TextbookStrategy
from permsearch.tables.tree import footprint


class Bfs(TextbookStrategy):
    """Breadth-first search: needs only the moves and a goal test."""

    in_move_order = True

    def search(self, puzzle: Puzzle[Any], start: Any, context: Context) -> Result:
        graph, expand = Graph(puzzle), context.expand
        children, key_of, is_goal = graph.children, graph.key, graph.is_goal
        if is_goal(start):
            return context.solved([])
        level: list[Node] = [(start, None, None)]
        # A set of keys would do, but the garbage collector walks the paths faster from here.
        paths, size = {key_of(start) if key_of else start: level[0]}, footprint(start, key_of)
        depth = 0
        if tracer := context.tracer:
            tracer.open(start, 0)
        while level:
            context.reach(depth if graph.may_hide_costs else depth + 1)
            depth += 1
            parents, level = level, []
            for node in parents:
                if tracer:
                    tracer.expand(node[0])
                generated = 0
                for name, child in children(node[0]):
                    generated += 1
                    key = key_of(child) if key_of else child
                    if key not in paths:
                        paths[key] = path = child, name, node
                        level.append(path)
                        if tracer:
                            tracer.open(child, depth, None, (name, node[0]))
                        if is_goal(child):
                            expand(len([*children(node[0])]))
                            graph.look_for_costs(parents, context.check)
                            context.reach(depth)
                            return context.solved(moves_to(path))
                expand(generated, len(paths) * size)
        return context.unsolvable()

    def search_compiled(self, puzzle: PermutationPuzzle, start: Any, context: Context) -> Result:
        from permsearch.search.compiled import packed

        return packed.bfs(puzzle, start, context)
