"""tfvis page"""

from pathlib import Path

import click

from tfvis.cli import options


@click.command()
@click.argument("model")
@click.option("--out", type=options.PATH, required=True, help="The HTML file to write.")
@click.option("--text", help="The sentence that it opens on.")
def page(model: str, out: Path, text: str | None) -> None:
    """Write one HTML file that runs an MCCNN in a browser, with no server."""
    from tfvis.files import write_atomically
    from tfvis.library import Library
    from tfvis.model import load
    from tfvis.networks.checkpoint.shelf import locate, shipped
    from tfvis.web.document import OPENING_TEXT, WHAT_IT_HOLDS, page_html

    if out.is_dir():
        raise click.BadParameter(f"{out} is a folder; name a file.", param_hint="--out")
    checkpoint, folder = load(model), locate(model).resolve()
    library = Library([folder.parent])
    twin = library.twin_of(checkpoint)
    html = page_html(checkpoint, library.open(twin) if twin else None, text or OPENING_TEXT)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, html.encode())
    if folder not in shipped().values():
        click.echo(WHAT_IT_HOLDS, err=True)
    click.echo(f"{out} ({out.stat().st_size / 1e6:.1f} MB)")
