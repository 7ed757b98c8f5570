"""tfvis inspect, card and figures"""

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
    from tfvis.explain.views.filter_view import filter_view
    from tfvis.explain.views.terminal import printout
    from tfvis.model import load

    trace = load(model).trace(text, offsets=offsets)
    click.echo(printout(trace, filter_view(trace, layer, index)))


@click.command()
@click.argument("models", nargs=-1, metavar="[MODEL]...")
def card(models: tuple[str, ...]) -> None:
    """Print model cards as Markdown (default: every shipped model's)."""
    from tfvis.cards.card import card
    from tfvis.model import load
    from tfvis.networks.checkpoint.shelf import shipped

    loaded = map(load, models or shipped())
    click.echo("\n\n".join(f"## {model.name}\n\n{card(model)}" for model in loaded))


@click.command()
@click.argument("model")
@click.option("--out", type=options.PATH, default="figures", show_default=True, help="A folder.")
@click.option("--format", "kind", type=click.Choice(["svg", "png", "pdf"]), default="pdf")
@click.option(
    "--text", multiple=True, help="A sentence to use in place of the paper's; may be repeated."
)
@click.option("--beside", metavar="MODEL", help="A second model, for Figure 6 (b).")
def figures(model: str, out: Path, kind: str, text: tuple[str, ...], beside: str | None) -> None:
    """Write Figures 5 and 6 in the paper's layout."""
    from tfvis.cli.figures import write_figures

    for line in write_figures(model, beside, text, out, kind):
        click.echo(line)
