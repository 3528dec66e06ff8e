"""The outcome of a comparison, and the forms that it can take."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from permsearch.comparing.rows import Row, Summary
from permsearch.model.errors import PermsearchError
from permsearch.model.limits import Limits


@frozen(repr=False)
class Comparison:
    """What `compare` found. `str()` gives the terminal table, and a notebook draws the page."""

    puzzle: str
    rows: Sequence[Row]
    summaries: Mapping[str, Summary]
    #: Why each strategy that did not run does not suit the puzzle.
    skipped: Mapping[str, str]
    limits: Limits
    build_time: float

    @property
    def flagged(self) -> list[Row]:
        """The rows that a replay or another strategy's solution proves wrong."""
        return [row for row in self.rows if row.flag]

    @property
    def break_even(self) -> dict[str, int]:
        """For each strategy that `table` overtakes, the number of queries at which it does."""
        table = self.summaries.get("table")
        return {
            name: queries
            for name, rival in self.summaries.items()
            if table and (queries := table.overtakes(rival))
        }

    def records(self) -> list[dict[str, Any]]:
        """A flat dict for each row, as `pandas.DataFrame` and `json.dumps` take them."""
        return [row.as_dict() for row in self.rows]

    def csv(self) -> str:
        """The records as CSV, with a heading."""
        from permsearch.comparing.tabular import as_csv

        return as_csv(self.records())

    def html(self) -> str:
        """One self-contained page with the table and the charts. Needs the `report` extra."""
        from permsearch.comparing.overview import comparison_page

        return comparison_page(self, "page.html")

    def __repr__(self) -> str:
        from permsearch.comparing.tabular import as_text

        return as_text(self)

    def _repr_html_(self) -> str | None:
        from permsearch.comparing.overview import comparison_page

        try:
            return comparison_page(self, "comparison.html")
        except PermsearchError:  # without the extra, a notebook shows the text
            return None
