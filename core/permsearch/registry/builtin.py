"""The core's own strategies, heuristics and file formats, offered as any other plugin's are."""

from collections.abc import Mapping

from permsearch.formats import READERS
from permsearch.heuristics import HEURISTICS
from permsearch.registry.hooks import hookimpl
from permsearch.search import STRATEGIES


@hookimpl
def permsearch_strategies() -> Mapping[str, str]:
    return {
        "auto": "permsearch.solving.planner:auto",
        "quick": "permsearch.solving.quick.strategy:quick",
        **STRATEGIES,
    }


@hookimpl
def permsearch_heuristics() -> Mapping[str, str]:
    return HEURISTICS


@hookimpl
def permsearch_formats() -> Mapping[str, str]:
    return READERS
