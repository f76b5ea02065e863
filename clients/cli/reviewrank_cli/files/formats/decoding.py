"""Bytes to text."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from reviewrank_cli.files.errors import FileProblem

# The library's names, with the codecs that also drop a byte-order mark.
CODECS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
HEAD_BYTES = 8 << 20
NAME_IT = "save it as UTF-8, or name its --encoding (such as cp1252, cp1251 or utf-16-le)"


def _codec_of(content: bytes, path: Path) -> str:
    # The library's measure of mess trips over separators and accents, so it gets the least sample.
    match = from_bytes(
        content,
        cp_isolation=list(CODECS),
        threshold=float("inf"),
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise FileProblem(path, f"it is not UTF-8, UTF-16 or Windows-1252 text; {NAME_IT}")
    return CODECS[match.encoding]


def read_text(path: Path, encoding: str | None = None) -> str:
    with open_text(path, encoding) as stream:
        return checked_text(stream.read(), path)


def checked_text(start: str, path: Path) -> str:
    """Any bytes pass for Windows-1252, but no text starts as these do."""
    if "\0" in start[:4]:
        raise FileProblem(path, f"it is not text, or is UTF-16 with no byte-order mark; {NAME_IT}")
    if start.startswith(("PK\3\4", "%PDF-", "ÐÏ\x11à", "$FL2", "$FL3", "\x1f‹")):
        raise FileProblem(path, "it is not text: give it the suffix of its format")
    return start


def suffix_of(path: Path) -> str:
    """The suffix that tells the format, in lower case and under any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    """A file of any size, perhaps gzipped, as a stream with its line ends untouched."""
    zipped = path.suffix.lower() == ".gz"
    try:
        with gzip.open(path) if zipped else path.open("rb") as stream:
            # To the end of a line, so that no character is cut in two.
            head = stream.read(HEAD_BYTES) + stream.readline(HEAD_BYTES)
            head += stream.read(len(head) % 2 if head.startswith(codecs.BOM_UTF16_LE) else 0)
            stream.seek(0)
            encoding = encoding or _codec_of(head, path)
            yield io.TextIOWrapper(stream, encoding, newline="")
    except UnicodeError as error:
        raise FileProblem(path, f"part of it is not {encoding} text; {NAME_IT}") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileProblem(path, f"it is not a whole gzip file ({error})") from error
