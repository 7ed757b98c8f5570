"""tfvis inspect, card and measure"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tfvis.cli import options

if TYPE_CHECKING:
    from tfvis.nn.sampling import Offsets


@click.command()
@click.argument("model")
@click.argument("text")
@click.option("--layer", default="conv1", show_default=True)
@click.option("--filter", "index", type=int, help="Default: the most active.")
@options.offsets
def inspect(model: str, text: str, layer: str, index: int | None, offsets: "Offsets") -> None:
    """Print the answer for TEXT, its reasons, and where one filter read."""
    from tfvis import load
    from tfvis.explain import printout

    trace = load(model).trace(text, offsets=offsets)
    click.echo(printout(trace, trace.view(layer, index)))


@click.command()
@click.argument("models", nargs=-1, metavar="[MODEL]...")
def card(models: tuple[str, ...]) -> None:
    """Print model cards as Markdown (default: every shipped model's)."""
    from tfvis import load
    from tfvis.cards import card
    from tfvis.library import Library

    loaded = map(load, models or Library(()).names)
    click.echo("\n\n".join(f"## {model.name}\n\n{card(model)}" for model in loaded))


@click.command()
@click.argument("model")
@click.option("--overwrite", is_flag=True, help="Store the new figures and atlas in the model.")
@options.data_dir
def measure(model: str, overwrite: bool, data_dir: Path | None) -> None:
    """Measure a shipped model again, and print its card."""
    from tfvis.cards import card
    from tfvis.research.measure import measure_again

    click.echo(card(measure_again(model, data_dir, overwrite)))
