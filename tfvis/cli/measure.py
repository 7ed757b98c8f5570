"""tfvis measure"""

from pathlib import Path

import click

from tfvis.cli import options


@click.command()
@click.argument("model")
@click.option(
    "--overwrite", is_flag=True, help="Store the new figures and atlas in the checkpoint."
)
@options.data_dir
def measure(model: str, overwrite: bool, data_dir: Path | None) -> None:
    """Compute a shipped model's figures again, from the public datasets, and print its card."""
    from tfvis.cards import card
    from tfvis.research.measure import measure_again

    click.echo(card(measure_again(model, data_dir, overwrite)))
