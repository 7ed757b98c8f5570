"""Reads a user's CSV, TSV, xlsx, JSON or plain text file, gzipped or not, as a table."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import ftfy

from tfvis.errors import TfvisError
from tfvis.tables.delimited import read_delimited
from tfvis.tables.records import read_json
from tfvis.tables.table import MAX_BYTES, Note, ReadOptions, Table
from tfvis.tables.workbook import read_workbook


def read_table(content: bytes, name: str, reading: ReadOptions | None = None) -> Table:
    reading = reading or ReadOptions()
    try:
        if content.startswith(b"\x1f\x8b") and len(content) <= MAX_BYTES:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise TfvisError("The file is a damaged .gz archive.") from error
    if len(content) > MAX_BYTES:
        raise TfvisError(f"The file is larger than {MAX_BYTES >> 20} MB. Split it.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise TfvisError("This is an old (.xls) or encrypted workbook. Save it as .xlsx or CSV.")
    if content.startswith(b"PK\x03\x04"):
        return read_workbook(content, reading)
    try:
        return _read_text(content, Path(name.lower().removesuffix(".gz")).suffix, reading)
    except UnicodeError as error:
        raise TfvisError(f"The file cannot be decoded: {error}. Name its --encoding.") from error


def _read_text(content: bytes, suffix: str, reading: ReadOptions) -> Table:
    @cache
    def encoding(rough: bool) -> str:
        # Two bytes tell enough to count the rows, so a file past a limit is never decoded whole.
        return reading.encoding or ftfy.guess_bytes(content[:2] if rough else content)[1]

    def lines(rough: bool) -> Iterator[str]:
        # Files that were joined have a byte order mark at the start of each part.
        return (line.lstrip("\ufeff").replace("\0", "") for line in _open(content, encoding(rough)))

    sample = _open(content, encoding(True)).read(2**16).lstrip("\ufeff")
    if len(re.findall("[\0-\x08]", sample)) > 2 + len(sample) // 50:
        raise TfvisError("The file is not text. Save it as UTF-8, or name its --encoding.")
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'[\s\[]*{\s*"[^"\n]*"\s*:', sample):
        table = read_json(lines, sample)
    else:
        table = read_delimited(lines, sample, suffix in (".csv", ".tsv"), reading)
    words = f"encoding {encoding(False).removeprefix('sloppy-').removesuffix('-variants')}"
    if encoding(False) in ("sloppy-windows-1252", "macroman") or reading.encoding == "utf-8":
        utf8 = enumerate(_open(content, "utf-8"), 1)
        words += next((f", line {n:,} is not UTF-8" for n, line in utf8 if "\ufffd" in line), "")
    return replace(table, notes=(Note(words, "--encoding"), *table.notes))


def _open(content: bytes, encoding: str) -> io.TextIOWrapper:
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding, "replace", newline="")
    except LookupError:
        raise TfvisError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from None
