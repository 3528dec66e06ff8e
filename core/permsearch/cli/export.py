"""`permsearch export`."""

from typing import Any

import click

from permsearch.cli.options import puzzle_argument
from permsearch.model.puzzle import Puzzle


@click.command()
@puzzle_argument
@click.option(
    "--to", type=click.Choice(["toml", "tws"]), required=True, help="Our format, or twsearch's."
)
def export(puzzle: Puzzle[Any], to: str) -> None:
    """Print a puzzle as a file.

    A puzzle that the format cannot express is refused, with the reason.
    """
    from permsearch.formats import export as formats

    click.echo(formats.export(puzzle, to).encode(errors="replace"), nl=False)
