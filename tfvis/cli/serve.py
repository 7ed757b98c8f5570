"""tfvis app"""

import os
import socket
from pathlib import Path

import click

from tfvis.files import bundled
from tfvis.serving import Serving, is_loopback


@click.command()
@click.option("--host", help="The address to listen on (default: 127.0.0.1).")
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next one free.")
@click.option(
    "--models",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkpoint, or a folder of them, to add to the picker; may be repeated.",
)
@click.option(
    "--classroom", is_flag=True, help="Serve other machines, with no uploads or training."
)
@click.option("--allow-training", is_flag=True, help="Allow training even beyond loopback.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def app(
    host: str | None,
    port: int | None,
    models: tuple[Path, ...],
    classroom: bool,
    allow_training: bool,
    no_browser: bool,
) -> None:
    """Open the app."""
    from streamlit.web.cli import main as streamlit

    if classroom and allow_training:
        raise click.UsageError("--classroom and --allow-training cannot be combined.")
    host = host or ("0.0.0.0" if classroom else "127.0.0.1")
    os.environ.update(Serving(models, classroom, allow_training).to_environment())
    # A named browser address also stops Streamlit from asking an outside host for this one's.
    name = socket.gethostname() if host in ("0.0.0.0", "::") else host
    settings = {"server.address": host, "browser.serverAddress": name}
    if not is_loopback(host):
        settings["server.allowedHosts"] = "*"
    if classroom or not is_loopback(host):
        port = port or 8501
        click.echo(f"Share this address: http://{name}:{port}")
        click.echo("Warning: there is no login. Anyone who can reach that address can use the app.")
    if port:
        settings["server.port"] = str(port)
    if no_browser:
        settings["server.headless"] = "true"
    flags = [f"--{setting}={value}" for setting, value in settings.items()]
    streamlit(["run", str(bundled("app") / "streamlit_app.py"), *flags], prog_name="streamlit")
