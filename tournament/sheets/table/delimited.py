"""A CSV file as rows of text."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO, TextIOWrapper
from itertools import islice

from tournament.sheets.limits import UnreadableFile

ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # In order of trial, unless there is a byte-order mark.
LONGEST_ROW = 2_000_000  # In characters. Split into cells, a row can take thirty times its size.
# Quoted cells, apostrophes and the commas of a sentence say nothing about the separator.
PROSE = re.compile(r"\"[^\"]*\"|, |['\0]")
OTHER_KINDS = {
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"\x1f\x8b": "a compressed file",
    b"SQLite format": "a database",
    b"\xd0\xcf\x11\xe0": "an old Office file (.xls, .doc) or one with a password",
    b"{\\rtf": "a word-processor document",
    b"<": "a web page or XML",
    b"{": "JSON",
    b"[{": "JSON",
    b"[\n": "JSON",
}


def read_rows(data: bytes, name: str) -> Iterator[list[str]]:
    from bs4 import UnicodeDammit
    from clevercsv import Sniffer

    for start, kind in OTHER_KINDS.items():
        if data[:100].lstrip().startswith(start):
            raise _wrong_kind(name, kind)
    decoded = UnicodeDammit(data, user_encodings=ENCODINGS)
    text = TextIOWrapper(BytesIO(decoded.markup), decoded.original_encoding)
    sample = "".join(islice(filter(str.strip, iter(partial(text.readline, 20_000), "")), 50))[:20_000]
    if sample.count("\0") * 300 > len(sample) + 1000 or "\0" in sample[:4]:
        raise _wrong_kind(name, "not text in UTF-8, UTF-16 or Windows-1252")
    dialect = Sniffer().sniff(PROSE.sub("x", sample), delimiters=",;\t")
    text.seek(0)
    return _rows(text, (dialect and dialect.delimiter) or ",", name)  # A single column has no separator.


def _rows(text: TextIOWrapper, delimiter: str, name: str) -> Iterator[list[str]]:
    done = length = 0

    def lines() -> Iterator[str]:
        nonlocal length
        while line := text.readline(LONGEST_ROW + 1):
            length += len(line)
            if length > LONGEST_ROW:
                raise UnreadableFile(
                    f"{name}, row {done + 1} is over the limit of {LONGEST_ROW:,} characters. "
                    "Check that it is a table, with a line for each row."
                )
            yield line

    # Strictly, or one stray quotation mark would silently swallow the rows after it.
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            done, length = done + 1, 0
            yield row
    except csv.Error as error:
        raise UnreadableFile(
            f"{name}, row {done + 1}: a cell is far too long, or a quotation mark is out of place or never "
            f"closed ({error}). Correct it or, if the file was cut short, save it again."
        ) from error


def _wrong_kind(name: str, kind: str) -> UnreadableFile:
    return UnreadableFile(f"{name} is {kind}, so it cannot be read as a table. Save it as CSV or xlsx.")
