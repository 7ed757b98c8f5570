"""tfvis figures"""

from pathlib import Path

import click

from tfvis.cli import options
from tfvis.errors import TfvisError
from tfvis.files import check_destination


@click.command()
@click.argument("model", required=False)
@click.option("--out", type=options.PATH, default="figures", show_default=True, help="A folder.")
@click.option("--format", "kind", type=click.Choice(["svg", "png", "pdf"]), default="pdf")
@click.option(
    "--text", multiple=True, help="A sentence to use in place of the paper's; may be repeated."
)
@click.option("--beside", metavar="MODEL", help="A second model, for Figure 6 (b).")
@options.overwrite
def figures(
    model: str | None,
    out: Path,
    kind: str,
    text: tuple[str, ...],
    beside: str | None,
    overwrite: bool,
) -> None:
    """Write the paper's Figures 5 and 6, for MODEL or else for the two networks as published."""
    five, six = out / f"figure5.{kind}", out / f"figure6.{kind}"
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TfvisError(f"Cannot make the folder {out}: {error.strerror}.") from None
    for path in (five, six):
        check_destination(path, overwrite)

    from tfvis import charts, load, paper

    names = (model, beside) if model else (paper.DCNN, beside or paper.MCCNN)
    models = [load(name) for name in names if name]
    wanted = {five: paper.figure_5(paper.figure_5_panels(models[0], text))}
    if shaped := [each for each in models if not each.shapes().empty]:
        wanted[six] = paper.figure_6(shaped)
    for each in models:
        if each not in shaped:
            click.echo(f"{each.name} has no static offsets, so it is not in Figure 6.")
    for path, figure in wanted.items():
        charts.save(figure.chart, path, figure.caption, overwrite)
        click.echo(path)
