"""tfvis measure"""

from pathlib import Path

import click

from tfvis.cli import options
from tfvis.networks.checkpoint.shelf import locate


@click.command()
@click.argument("model")
@click.option(
    "--overwrite", is_flag=True, help="Store the new figures and atlas in the checkpoint."
)
@options.data_dir
def measure(model: str, overwrite: bool, data_dir: Path | None) -> None:
    """Compute a shipped model's figures again, from the public datasets, and print its card."""
    from tfvis.cards import card
    from tfvis.model import load
    from tfvis.networks.checkpoint.write import save_checkpoint
    from tfvis.research.training import fully_measured

    measured = fully_measured(load(model), data_dir)
    click.echo(card(measured))
    if overwrite:
        save_checkpoint(measured, locate(model), overwrite=True)
