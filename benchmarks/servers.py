"""The app and the bare page, each on a free loopback port."""

import socket
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from tfvis.files import bundled


class Server(NamedTuple):
    url: str
    pid: int


def app(*flags: str) -> AbstractContextManager[Server]:
    return _serve(["tfvis", "app", "--no-browser", "--host=127.0.0.1", *flags], "--port")


def bare_page() -> AbstractContextManager[Server]:
    """With the app's own Streamlit settings, so that only the page differs."""
    config = tomllib.loads((bundled("app") / ".streamlit/config.toml").read_text())
    flags = [
        f"--{section}.{name}={value}"
        for section in ("server", "browser", "runner")
        for name, value in config[section].items()
        if not isinstance(value, list)
    ]
    script = str(Path(__file__).with_name("bare_page.py"))
    return _serve(["streamlit", "run", script, "--server.headless=true", *flags], "--server.port")


@contextmanager
def _serve(arguments: list[str], port_flag: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", *arguments, f"{port_flag}={port}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _is_listening(port):
                if process.poll() is not None:
                    raise RuntimeError(f"{' '.join(command)} stopped")
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
