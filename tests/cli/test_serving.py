import os
import socket
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner
from streamlit import config, net_util
from streamlit.web import bootstrap
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed as accepts

from tfvis.cli.serve import app
from tfvis.serving import Serving


@pytest.fixture
def start(monkeypatch):
    """Runs `tfvis app` as far as Streamlit's reading of its settings, and gives what it printed."""
    monkeypatch.setattr(bootstrap, "run", lambda *_: None)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(config, "_config_options", None)
    monkeypatch.setattr(config, "_main_script_path", None)
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "get_external_ip", lambda: pytest.fail("It asked outside."))
    return lambda *flags: CliRunner().invoke(app, ["--no-browser", *flags]).output


@pytest.mark.parametrize("host", ["127.0.0.1:8501", "cnn.localhost"])
def test_a_proxy_may_keep_or_rewrite_the_host_header(start, host):
    printed = start("--public-url=https://cnn.localhost/class")
    assert "Share this address: https://cnn.localhost/class" in printed
    assert config.get_option("server.baseUrlPath") == "class"
    assert accepts("https://cnn.localhost", host)
    assert not accepts("https://other.localhost", host)
    assert not accepts("https://other.localhost", "other.localhost")
    assert not Serving.from_environment().can_train("127.0.0.1")


def test_it_prints_its_address_and_takes_the_next_port_if_one_is_busy(start, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        usual = busy.getsockname()[1]
        monkeypatch.setattr("tfvis.cli.serve._USUAL_PORT", usual)
        printed = start()
    assert config.get_option("server.port") > usual
    assert f"http://127.0.0.1:{config.get_option('server.port')} " in printed
    assert config.get_option("logger.hideWelcomeMessage")
    assert config.get_option("server.disconnectedSessionTTL") >= 8 * 3600


def test_a_class_is_given_an_address_that_needs_no_name_server(start, monkeypatch):
    cards = {"lo": "127.0.0.1", "unplugged": "192.0.2.1", "wifi": "192.0.2.7"}
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    statuses = {name: SimpleNamespace(isup=name != "unplugged") for name in cards}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: statuses)
    assert start("--classroom").startswith("Share this address: http://192.0.2.7:8501\nWarning")
