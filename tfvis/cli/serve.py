"""tfvis app"""

import os
import runpy
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import click

from tfvis.files import bundled
from tfvis.serving import Serving, is_loopback, network_addresses, url_of

_EVERY_INTERFACE = ("0.0.0.0", "::")
_USUAL_PORT = 8501


@click.command()
@click.option("--host", help="The address to listen on (default: 127.0.0.1).")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    envvar="STREAMLIT_SERVER_PORT",
    help="Default: 8501, or the next one free.",
)
@click.option(
    "--models",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkpoint, or a folder of them, to add to the picker; may be repeated.",
)
@click.option("--classroom", is_flag=True, help="Serve other machines: no uploads or training.")
@click.option("--public-url", help="Behind a proxy: the address that browsers open.")
@click.option("--allow-training", is_flag=True, help="Allow training even beyond loopback.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def app(
    host: str | None,
    port: int | None,
    models: tuple[Path, ...],
    classroom: bool,
    public_url: str | None,
    allow_training: bool,
    no_browser: bool,
) -> None:
    """Open the app."""
    if classroom and allow_training:
        raise click.UsageError("--classroom and --allow-training cannot be combined.")
    host = host or ("0.0.0.0" if classroom and not public_url else "127.0.0.1")
    serving = Serving(models, classroom, allow_training, proxied=bool(public_url))
    os.environ.update(serving.to_environment())
    settings = _address_settings(host, public_url)
    if classroom or not serving.is_private(host):
        port = port or _USUAL_PORT
        _print_addresses(host, port, public_url)
    else:
        port = port or _free_port(host)
        click.echo(f"tfvis is at {url_of(host, port)} (Ctrl+C stops it)")
    settings.append(f"--server.port={port}")
    if no_browser:
        settings.append("--server.headless=true")
    for stop in (signal.SIGINT, signal.SIGTERM):  # The server passes these on once it has stopped.
        signal.signal(stop, lambda *_: sys.exit(0))
    sys.argv = ["streamlit", "run", str(bundled("app") / "server.py"), *settings]
    runpy.run_module("streamlit", run_name="__main__")


def _address_settings(host: str, public_url: str | None) -> list[str]:
    own_name = "localhost" if host in _EVERY_INTERFACE else host
    settings = [f"--server.address={host}", f"--browser.serverAddress={own_name}"]
    allowed = ["localhost", "127.0.0.1", "::1", host] if is_loopback(host) else ["*"]
    if host in _EVERY_INTERFACE:  # for a proxy on this machine, which may rewrite the Host header
        names = [socket.gethostname(), *network_addresses()]
        settings += [f"--server.corsAllowedOrigins=http://{name}" for name in names]
    if public_url:
        origin, name, path = _parts(public_url)
        # A proxy that rewrites the Host header needs the origin; one that keeps it, the name.
        settings += [f"--server.corsAllowedOrigins={origin}", f"--server.baseUrlPath={path}"]
        allowed.append(name)
    return settings + [f"--server.allowedHosts={name}" for name in allowed]


def _parts(url: str) -> tuple[str, str, str]:
    """The origin, the host's name and the path."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return f"{parts.scheme}://{parts.netloc}", parts.hostname, parts.path.strip("/")
    raise click.UsageError("--public-url needs a whole address, such as https://cnn.example.edu.")


def _free_port(host: str) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in range(_USUAL_PORT, _USUAL_PORT + 100):
        with suppress(OSError), socket.create_server((host, port), family=family):
            return port
    raise click.UsageError(f"No port from {_USUAL_PORT} on is free on {host}. Give a --port.")


def _print_addresses(host: str, port: int, public_url: str | None) -> None:
    names = network_addresses() or ["localhost"] if host in _EVERY_INTERFACE else [host]
    first, *others = [public_url] if public_url else [url_of(name, port) for name in names]
    click.echo(f"Share this address: {first}")
    if others:
        click.echo(f"Or, for people on this machine's other networks: {', '.join(others)}")
    click.echo("Warning: there is no login. Anyone who can reach that address can use the app.")
