"""tfvis page"""

from contextlib import suppress
from pathlib import Path

import click

from tfvis.cli import options
from tfvis.errors import TfvisError
from tfvis.files import check_destination, write_file
from tfvis.folders import locate


@click.command()
@click.argument("model")
@click.option("--out", type=options.PATH, required=True, help="The HTML file to write.")
@click.option("--text", help="The sentence that it opens on.")
@click.option(
    "--own-words",
    is_flag=True,
    help="Include the words that the model learned from your file, and its name.",
)
@options.overwrite
def page(model: str, out: Path, text: str | None, own_words: bool, overwrite: bool) -> None:
    """Write one HTML file that runs an MCCNN in a browser, with no server."""
    folder = locate(model).resolve()
    if out.resolve().parent == folder:
        raise TfvisError(f"{out} is in the model's own folder. Write the page somewhere else.")
    with suppress(OSError):  # the check says what is wrong
        out.parent.mkdir(parents=True, exist_ok=True)
    check_destination(out, overwrite)

    from tfvis import load
    from tfvis.library import Library
    from tfvis.web import live_page, what_a_page_holds

    opened, library = load(model), Library([folder.parent])
    twin = library.twin_of(opened)
    html = live_page(opened, library.open(twin) if twin else None, text, own_words)
    write_file(out, html, overwrite)
    if notice := what_a_page_holds(opened, own_words):
        hint = "" if own_words else " --own-words puts everything in."
        click.echo(notice + hint, err=True)
    click.echo(f"{out} ({len(html.encode()) / 1e6:.1f} MB)", err=not out.is_file())
