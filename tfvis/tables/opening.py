"""Reads a user's file as a table, whichever format it has, gzipped or not."""

import gzip
import io
import re
import zlib
from dataclasses import replace
from pathlib import Path

import chardet

from tfvis.errors import TfvisError
from tfvis.tables.delimited import read_delimited
from tfvis.tables.records import read_json, read_parquet
from tfvis.tables.table import MAX_BYTES, Note, ReadOptions, Table
from tfvis.tables.workbook import read_workbook

# What spreadsheets write. With more to choose from, short Western files are mistaken for them.
# Latin-1 takes any bytes, so UTF-8 with a stray one passes for it, which ftfy can undo.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 iso8859-1 mac-roman cp1251 "
    "cp932 gb18030 cp949 big5"
).split()


def read_table(content: bytes, name: str, reading: ReadOptions | None = None) -> Table:
    reading = reading or ReadOptions()
    try:
        if content.startswith(b"\x1f\x8b") and len(content) <= MAX_BYTES:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise TfvisError("The file is a damaged .gz archive.") from error
    if len(content) > MAX_BYTES:
        raise TfvisError(f"The file is larger than {MAX_BYTES >> 20} MB. Split it.")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(content, reading)
    if content.startswith(b"PAR1\x15"):
        return read_parquet(content)
    encoding = reading.encoding or _likely_encoding(content)
    text, suffix = _decoded(content, encoding), Path(name.lower().removesuffix(".gz")).suffix
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'[\s\[]*{\s*"[^"\n]*"\s*:', text):
        table = read_json(text)
    else:
        table = read_delimited(text, suffix in (".csv", ".tsv"), reading)
    return replace(table, notes=(Note(f"encoding {encoding}", "--encoding"), *table.notes))


def _likely_encoding(content: bytes) -> str:
    found = chardet.detect(
        content, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS, compat_names=False
    )
    return (found["encoding"] or "utf-8").replace("ascii", "utf-8")


def _decoded(content: bytes, encoding: str) -> str:
    try:
        text = content.removeprefix(b"\xef\xbb\xbf").decode(encoding, "replace")
    except (LookupError, UnicodeError):
        raise TfvisError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from None
    start = text[: 2**16]
    if len(re.findall("[\0-\x08]", start)) > 2 + len(start) // 50:
        raise TfvisError("The file is not text, or has an unusual encoding.", flag="--encoding")
    # Files that were joined have a byte order mark at the start of each part.
    return text.replace("\ufeff", "").replace("\0", "")
