"""The page of a comparison: its table and its charts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from permsearch.comparing import tabular
from permsearch.comparing.charts import FEW, choose_pens, draw_time, draw_work
from permsearch.drawing.player import render
from permsearch.drawing.plots import LineEnd, chart, inline_svg, name_lines
from permsearch.drawing.wording import duration, printable

if TYPE_CHECKING:
    from permsearch.comparing.results import Comparison, Row

_SIZE, _WIDE_SIZE = (4.5, 3.3), (9.4, 4.4)  # inches
_LISTED = 200  # states in the page's detailed table; the CSV has them all


def comparison_page(comparison: Comparison, template: str) -> str:
    """The comparison through `template`: a whole page, or the part that a notebook embeds."""
    pens, summaries = choose_pens(comparison), comparison.summaries.values()
    by_state: dict[int, list[Row]] = defaultdict(list)
    for row in comparison.rows:
        by_state[row.instance].append(row)
    table, wide = tabular.table(comparison), len(pens) > FEW

    def figure(draw: Callable[..., list[LineEnd]]) -> tuple[str, list[str]]:
        """A chart as an element of the page, and the labels of its lines."""
        with chart(*_WIDE_SIZE if wide else _SIZE) as axes:
            if not (ends := draw(axes, comparison, pens)):
                return "", []
            if wide:
                name_lines(axes, ends)
            return inline_svg(axes), [end.name for end in ends]

    return render(
        template,
        title=f"Strategies on {printable(comparison.puzzle)}",
        comparison=comparison,
        tabular=tabular,
        duration=duration,
        pens={**pens, **{line: pens[line[0]] for line in table}},
        table=table,
        wide=wide,
        cut_short=any(each.projectable and not each.complete for each in summaries),
        work=figure(draw_work),
        time=figure(draw_time),
        states=list(by_state.values())[:_LISTED],
        unlisted=max(len(by_state) - _LISTED, 0),
    )
