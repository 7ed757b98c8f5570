"""Settings as the address bar holds them. Long ones are compressed, so that a text still fits."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from urllib.parse import parse_qs, urlencode

from tfvis import TfvisError

Settings = dict[str, list[str]]
_LONGEST_QUERY = 8_000  # what proxies commonly accept
_LONGEST_UNPACKED = 2_000_000


def query(settings: Settings) -> str:
    return urlencode(settings, doseq=True)


def fitted(settings: Settings) -> Settings | None:
    """The settings in a form that fits in a link, if there is one."""
    plain = query(settings)
    if len(plain) <= _LONGEST_QUERY:
        return settings
    packed = urlsafe_b64encode(zlib.compress(plain.encode())).decode()
    short = {"model": settings["model"], "packed": [packed]}
    return short if len(query(short)) <= _LONGEST_QUERY else None


def unpacked(address: Settings) -> Settings:
    if "packed" not in address:
        return dict(address)
    cut_short = TfvisError("The link is cut short, so its text could not be read.")
    stream = zlib.decompressobj()
    try:
        plain = stream.decompress(urlsafe_b64decode(address["packed"][-1]), _LONGEST_UNPACKED)
        settings = parse_qs(plain.decode(), keep_blank_values=True)
    except (ValueError, zlib.error):
        raise cut_short from None
    if not stream.eof:
        raise cut_short
    return settings | {name: values for name, values in address.items() if name != "packed"}
