"""`tfvis app`, as far as the command line that it gives Streamlit."""

import asyncio
import os
import runpy
import signal
import socket
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner

from tfvis.cli.serve import app
from tfvis.files import bundled
from tfvis.serving import OwnPagesOnly, Serving


@pytest.fixture
def start(monkeypatch):
    """Gives what it printed. Streamlit's flags are then in `sys.argv`."""
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: None)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    return lambda *flags: CliRunner().invoke(app, ["--no-browser", *flags]).output


def setting(name):
    return [flag.partition("=")[2] for flag in sys.argv if flag.startswith(f"--{name}=")]


def test_by_default_it_serves_this_machine_alone_and_reports_nothing(start):
    start()
    assert setting("server.address") == ["127.0.0.1"]
    assert set(setting("server.allowedHosts")) == {"localhost", "127.0.0.1", "::1"}
    assert Serving.from_environment().can_train("127.0.0.1")
    assert not Serving.from_environment().can_train("0.0.0.0")
    config = tomllib.loads((bundled("app") / ".streamlit/config.toml").read_text())
    assert config["browser"]["gatherUsageStats"] is False
    assert config["logger"]["hideWelcomeMessage"]  # which would look up this machine's address


def test_behind_a_proxy(start):
    printed = start("--public-url=https://cnn.localhost/class")
    assert "Share this address: https://cnn.localhost/class" in printed
    assert setting("server.baseUrlPath") == ["class"]
    assert setting("server.corsAllowedOrigins") == ["https://cnn.localhost"]
    assert "cnn.localhost" in setting("server.allowedHosts")
    assert not Serving.from_environment().can_train("127.0.0.1")


@pytest.mark.parametrize(
    ("origin", "host", "passes"),
    [
        ("http://pc.localhost:8501", "pc.localhost:8501", True),
        ("https://cnn.localhost", "127.0.0.1:8501", True),
        ("https://other.localhost", "127.0.0.1:8501", False),
        ("http://pc.localhost:9000", "pc.localhost:8501", False),
        ("null", "127.0.0.1:8501", False),
    ],
)
def test_another_sites_page_never_reaches_streamlit(origin, host, passes):
    events = []

    async def streamlit(*_):
        events.append("passed")

    async def send(message):
        events.append(message["type"])

    scope = {
        "type": "websocket",
        "headers": [(b"origin", origin.encode()), (b"host", host.encode())],
    }
    guard = OwnPagesOnly(streamlit, ["https://cnn.localhost"])
    with ThreadPoolExecutor() as pool:  # Playwright may have a loop running in this thread.
        pool.submit(asyncio.run, guard(scope, None, send)).result()
    assert events == ["passed" if passes else "websocket.close"]


def test_it_prints_its_address_and_takes_the_next_port_if_one_is_busy(start, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        usual = busy.getsockname()[1]
        monkeypatch.setattr("tfvis.cli.serve._USUAL_PORT", usual)
        printed = start()
    (port,) = setting("server.port")
    assert int(port) > usual
    assert f"http://127.0.0.1:{port} " in printed


def test_a_class_is_given_an_address_that_needs_no_name_server(start, monkeypatch):
    cards = {"lo": "127.0.0.1", "unplugged": "192.0.2.1", "wifi": "192.0.2.7"}
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    statuses = {name: SimpleNamespace(isup=name != "unplugged") for name in cards}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: statuses)
    assert start("--classroom").startswith("Share this address: http://192.0.2.7:8501\nWarning")
