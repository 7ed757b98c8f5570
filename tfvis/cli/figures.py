"""tfvis figures"""

from pathlib import Path
from string import ascii_lowercase

import click

from tfvis.cli import options
from tfvis.errors import TfvisError
from tfvis.files import check_destination


@click.command()
@click.argument("model")
@click.option("--out", type=options.PATH, default="figures", show_default=True, help="A folder.")
@click.option("--format", "kind", type=click.Choice(["svg", "png", "pdf"]), default="pdf")
@click.option(
    "--text", multiple=True, help="A sentence to use in place of the paper's; may be repeated."
)
@click.option("--beside", metavar="MODEL", help="A second model, for Figure 6 (b).")
@options.overwrite
def figures(
    model: str, out: Path, kind: str, text: tuple[str, ...], beside: str | None, overwrite: bool
) -> None:
    """Write Figures 5 and 6 in the paper's layout."""
    five, six = out / f"figure5.{kind}", out / f"figure6.{kind}"
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TfvisError(f"Cannot make the folder {out}: {error.strerror}.") from None
    for path in (five, six):
        check_destination(path, overwrite)

    import pandas as pd

    from tfvis import charts, load
    from tfvis.corpus.atlas import FIGURE_5_SENTENCES, figure_6_panels

    models = [load(name) for name in filter(None, (model, beside))]
    views = [models[0].trace(each).view() for each in text or FIGURE_5_SENTENCES]
    caption = f"{models[0].name}, {views[0].layer}, the most active filter, {views[0].switches}."
    notes = dict.fromkeys(note for view in views for note in view.notes)
    charts.save(charts.sampling_spec(views), five, [caption, *notes], overwrite)
    click.echo(five)

    parts = {}
    for letter, each in zip(ascii_lowercase, models, strict=False):
        shapes = figure_6_panels(each, letter)
        if shapes.empty:
            click.echo(f"{each.name} has no static offsets, so it is not in Figure 6.")
        else:
            parts[f"({letter}) {each.name}, static taps"] = shapes
    if parts:
        chart = charts.shapes_chart(pd.concat(parts.values(), ignore_index=True), columns=2)
        charts.save(chart, six, list(parts), overwrite)
        click.echo(six)
