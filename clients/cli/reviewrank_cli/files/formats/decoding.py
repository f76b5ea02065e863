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

# The library's names, most likely first, with the codecs that also drop a byte-order mark.
CODECS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
HEAD_BYTES = 8 << 20


def codec_of(content: bytes, path: Path) -> str:
    # The library's measure of mess trips over separators and accents, so it is switched off
    # (no threshold, the least sample), and any encoding that decodes the bytes is a match.
    matches = from_bytes(
        content,
        cp_isolation=list(CODECS),
        threshold=float("inf"),
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    )
    for name, codec in CODECS.items():
        if any(name in match.could_be_from_charset for match in matches):
            return codec
    fix = "save it as UTF-8 or, for a collection or examples, name its --encoding"
    raise FileProblem(path, f"it is not UTF-8, UTF-16 or Windows-1252 text; {fix}")


def read_text(path: Path) -> str:
    content = path.read_bytes()
    return content.decode(codec_of(content, path), "replace")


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
            encoding = encoding or codec_of(head, path)
            yield io.TextIOWrapper(stream, encoding, newline="")
    except UnicodeError as error:
        cause = f"part of it is not {encoding} text; name its encoding, as in --encoding cp1252"
        raise FileProblem(path, cause) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileProblem(path, f"it is not a whole gzip file ({error})") from error
