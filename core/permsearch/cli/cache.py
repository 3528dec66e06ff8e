"""`cache`: the stored tables."""

import click

from permsearch.cli.options import json_option
from permsearch.cli.output import Exit, emit, emit_json, say, write
from permsearch.drawing.terminal import columns
from permsearch.drawing.wording import counted
from permsearch.model.limits import format_size
from permsearch.tables.store import cache


@click.group("cache")
def commands() -> None:
    """List, verify or clear the stored tables."""


@commands.command("list")
@json_option
def list_tables(as_json: bool) -> None:
    """Show each stored table."""
    _show(verify=False, as_json=as_json)


@commands.command()
@json_option
def verify(as_json: bool) -> None:
    """Check every byte of every table. Exits 1 if one is damaged."""
    if _show(verify=True, as_json=as_json):
        say("a damaged table gives no answers, and is built again when it is next needed")
        raise click.exceptions.Exit(Exit.FAILED)


@commands.command()
def clear() -> None:
    """Delete the stored tables, and nothing else in their folder."""
    emit(f"removed {counted(cache.clear(), 'table')} from {cache.folder()}")


def _show(verify: bool, as_json: bool) -> bool:
    """Print the listing, and say whether it holds a fault."""
    tables = cache.listing(verify=verify)
    rows = []
    for each in tables:
        if as_json:
            facts = {"name": each.name, "kind": each.kind, "size": each.size, "fault": each.fault}
            emit_json({**facts, "path": str(each.path)})
        else:
            health = f"damaged: {each.fault}" if each.fault else "ok" if verify else ""
            rows.append((each.name, each.kind, format_size(each.size), each.path.name, health))
    if rows:
        write(columns(rows, numeric=[False, False, True, False, False]))
    if not as_json:
        size = format_size(sum(each.size for each in tables))
        emit(f"{counted(len(tables), 'table')}, {size}, in {cache.folder()}")
    return any(each.fault for each in tables)
