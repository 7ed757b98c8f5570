"""Prints the figures as Markdown tables."""

from importlib import import_module

import click

from benchmarks.deletion import deletion_table

_TIMED = ("kernel", "prediction", "scaling", "browser", "web_page", "classroom")
_NAMES = (*_TIMED, "deletion")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(_NAMES))
def main(names: tuple[str, ...]) -> None:
    """Run the named benchmarks (default: all)."""
    names = names or _NAMES
    if timed := [name for name in names if name in _TIMED]:
        click.echo("| Work | Beside | Time (ms) | Ratio (spread) | Target | Peak memory (MB) |")
        click.echo("|---|---|---|---|---|---|")
    for name in timed:
        for figure in import_module(f"benchmarks.{name}").figures():
            click.echo(figure.row())
    if "deletion" in names:
        click.echo("\n".join(["", *deletion_table()]))


if __name__ == "__main__":
    main()
