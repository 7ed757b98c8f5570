"""Reads a user's file as a table, whichever format it has."""

import gzip
import io
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import chardet

from tfvis.errors import TfvisError
from tfvis.tables.bounded import ADVICE, MAX_BYTES, choose_sheet, parse_in_child
from tfvis.tables.delimited import read_delimited
from tfvis.tables.header import table_from_grid
from tfvis.tables.nested import read_json, read_parquet
from tfvis.tables.table import ReadOptions, Table, as_text

# What spreadsheets write. With more to choose from, short Western files are mistaken for them.
# Latin-1 takes any bytes, so UTF-8 with a stray one passes for it, which ftfy can undo.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 iso8859-1".split()
_ENCODINGS += "mac-roman cp1251 cp932 gb18030 cp949 big5".split()
_ZIP, _GZIP, _XLS, _PARQUET = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
_NO_DATA = re.compile(r"(^|/)(\.|__MACOSX|$)")  # in a zip


def read_table(content: bytes, name: str, reading: ReadOptions | None = None) -> Table:
    reading, members = reading or ReadOptions(), list[str]()
    try:
        if content.startswith(_GZIP) and len(content) <= MAX_BYTES:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        elif content.startswith(_ZIP) and len(content) <= MAX_BYTES:
            archive = zipfile.ZipFile(io.BytesIO(content))
            if not {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):  # no workbook
                members = [name for name in archive.namelist() if not _NO_DATA.search(name)]
                sizes = {name: archive.getinfo(name).file_size for name in members}
                name = choose_sheet(sizes or {"": 0}, reading.sheet)
                if archive.getinfo(name).compress_type > zipfile.ZIP_DEFLATED:
                    raise zipfile.BadZipFile  # No other packing can be stopped at the limit.
                content = archive.open(name).read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError):
        raise TfvisError("The archive is damaged, unusual or locked. Unpack it first.") from None
    table = _parsed(content, name, replace(reading, sheet=None) if members else reading)
    return table.among(name, members) if members else table


def _parsed(content: bytes, name: str, reading: ReadOptions) -> Table:
    if len(content) > MAX_BYTES:
        raise TfvisError(f"The file is larger than {MAX_BYTES >> 20} MB. {ADVICE}")
    if content.startswith((_ZIP, _XLS)):
        return _read_workbook(content, reading)
    if content.startswith(_PARQUET):
        return read_parquet(content)
    limits: dict[str, Any] = {"max_bytes": MAX_BYTES, "include_encodings": _ENCODINGS}
    encoding = reading.encoding or chardet.detect(content, compat_names=False, **limits)["encoding"]
    encoding = "utf-8" if encoding in (None, "ascii") else str(encoding)
    text, suffix = _decoded(content, encoding), Path(name.lower().removesuffix(".gz")).suffix
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'[\s\[]*{\s*"[^"\n]*"\s*:', text):
        table = read_json(text, reading.sheet)
    else:
        table = read_delimited(text, suffix in (".csv", ".tsv"), reading)
    return table.noting(f"encoding {encoding} [--encoding]")


def _read_workbook(content: bytes, reading: ReadOptions) -> Table:
    grid, sheet, sheets, formats = parse_in_child("workbook", content, reading.sheet)
    for column, shown in formats.items():
        for row in grid.values() if re.fullmatch("00+", shown) else ():  # a code, such as 007
            if isinstance(row[column], float):
                row[column] = as_text(row[column]).zfill(len(shown))
    return replace(table_from_grid(grid, reading), formats=formats).among(sheet, sheets)


def _decoded(content: bytes, encoding: str) -> str:
    try:
        text = content.removeprefix(b"\xef\xbb\xbf").decode(encoding, "replace")
    except (LookupError, UnicodeError):
        raise TfvisError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from None
    start = text[: 2**16]
    if len(re.findall("[\0-\x06]", start)) > 2 + len(start) // 50:
        raise TfvisError("The file is not text, or has an unusual encoding.", flag="--encoding")
    # Files that were joined have a byte order mark at the start of each part.
    return text.replace("\ufeff", "").replace("\0", "")
