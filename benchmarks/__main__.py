"""Prints the figures as a Markdown table."""

from importlib import import_module

import click

_NAMES = ("kernel", "training", "prediction", "scaling", "browser", "classroom")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(_NAMES))
def main(names: tuple[str, ...]) -> None:
    """Run the named benchmarks (default: all)."""
    click.echo("| Work | Beside | Time (ms) | Ratio (spread) | Target | Peak memory (MB) |")
    click.echo("|---|---|---|---|---|---|")
    for name in names or _NAMES:
        for figure in import_module(f"benchmarks.{name}").figures():
            click.echo(figure.row())


if __name__ == "__main__":
    main()
