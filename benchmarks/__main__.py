"""Prints the tables of docs/performance.md."""

from importlib import import_module

import click

from benchmarks.compare import HEADER

_TIMED = "layers", "prediction", "browser", "classroom"  # these share one table
_USUAL = (*_TIMED, "deletion")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice([*_USUAL, "gpu"]))
def main(parts: tuple[str, ...]) -> None:
    """Run the named parts (default: all but gpu)."""
    parts = parts or _USUAL
    if set(parts) & set(_TIMED):
        click.echo(HEADER)
    for part in sorted(parts, key=lambda part: part not in _TIMED):
        if part not in _TIMED:
            click.echo()
        for row in import_module(f"benchmarks.{part}").rows():
            click.echo(row)


if __name__ == "__main__":
    main()
