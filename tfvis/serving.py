"""How the app is served, which `tfvis app` tells the Streamlit script through the environment."""

import ipaddress
import json
import os
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import psutil
from starlette.types import ASGIApp, Receive, Scope, Send

from tfvis.files import default_models_folder

_VARIABLE = "TFVIS_APP"


@dataclass(frozen=True)
class Serving:
    models: tuple[Path, ...] = ()
    classroom: bool = False
    allow_training: bool = False
    proxied: bool = False  # others reach it through a proxy, even if it listens on loopback

    def to_environment(self) -> dict[str, str]:
        models = [str(folder.resolve()) for folder in self.models]
        return {_VARIABLE: json.dumps([models, self.classroom, self.allow_training, self.proxied])}

    @classmethod
    def from_environment(cls) -> Self:
        models, *switches = json.loads(os.environ.get(_VARIABLE, "[[]]"))
        return cls(tuple(map(Path, models)), *switches)

    @property
    def folders(self) -> tuple[Path, ...]:
        """A class sees only the models that were named: an atlas holds phrases of training text."""
        return self.models if self.classroom else (*self.models, default_models_folder())

    def can_train(self, host: str | None) -> bool:
        return not self.classroom and (self.allow_training or self.is_private(host))

    def is_private(self, host: str | None) -> bool:
        return is_loopback(host) and not self.proxied


class OwnPagesOnly:
    """Refuses a websocket that another site's page opens.

    Streamlit would refuse it too, but only after asking an outside host for this machine's address.
    """

    def __init__(self, app: ASGIApp, origins: Iterable[str]) -> None:
        self._app = app
        self._names = {"localhost", "127.0.0.1", *(urlsplit(url).hostname for url in origins)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"]) if scope["type"] == "websocket" else {}
        origin = urlsplit(headers.get(b"origin", b"//localhost").decode("latin-1"))
        if origin.hostname in self._names or origin.netloc.encode() == headers.get(b"host"):
            await self._app(scope, receive, send)
        else:
            await send({"type": "websocket.close", "code": 1008})


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses that others may reach. Its name need not resolve for them."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        ipaddress.IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    return [str(each) for each in found if not (each.is_loopback or each.is_link_local)]
