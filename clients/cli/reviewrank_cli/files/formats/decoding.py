"""Bytes to text, a bounded piece at a time."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from reviewrank_cli.files.errors import FileProblem

HEAD_BYTES = 8 << 20
BLOCK_BYTES = 1 << 20
MAX_ROW_BYTES = 100 << 20
NAME_IT = "save it as UTF-8, or name its --encoding (such as cp1252, cp1251 or utf-16-le)"
TOO_LONG = (
    f"it is longer than {MAX_ROW_BYTES >> 20} MiB. Is a quote left open? If it is one document, "
    "empty its text, and it goes to a person"
)
# A byte that is not UTF-8 is read as Windows-1252, which is where such bytes come from.
STRAY = "reviewrank-stray"
# How UTF-8 writes Western letters and punctuation. No Windows-1252 text has these pairs.
_WESTERN_UTF8 = re.compile(rb"[\xc2\xc3][\xa1-\xbf]|\xe2\x80[\x80-\xbf]")


def _stray(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(STRAY, _stray)


def codec_of(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if head.isascii():
        return "utf-8"
    text = head.decode("utf-8", "ignore")
    stray, whole = len(head) - len(text.encode()), len(text) - len(text.encode("ascii", "ignore"))
    return "utf-8" if whole >= stray or _WESTERN_UTF8.search(head) else "cp1252"


def decoded(content: bytes, encoding: str | None = None) -> str:
    """Raises UnicodeError for what is not text."""
    codec = encoding or codec_of(content)
    text = content.decode(codec, STRAY if _is_utf8(codec) else "strict").removeprefix("\ufeff")
    if not _is_text(text) or text.count("\0", 0, 1000) > 10:
        raise UnicodeError("it is not text")
    return text


def _is_utf8(codec: str) -> bool:
    return codecs.lookup(codec).name.startswith("utf-8")


def _is_text(start: str) -> bool:
    """Any bytes pass for Windows-1252, but no text starts as these do."""
    marks = "PK\3\4", "%PDF-", "ÐÏ\x11à", "$FL2", "$FL3", "\x1f‹", "{\\rtf"
    return "\0" not in start[:4] and not start.startswith(marks)


def suffix_of(path: Path) -> str:
    """The suffix that tells the format, in lower case and under any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _pieces(path: Path, size: int) -> Iterator[bytes]:
    if path.suffix.lower() != ".gz":
        with path.open("rb") as plain:
            yield from iter(lambda: plain.read(size), b"")
        return
    # Rows differ, so each takes some room even when packed. A few bytes can unpack to millions.
    lines_left = 2_000_000 + 4 * path.stat().st_size
    try:
        with gzip.open(path) as stream:
            while piece := stream.read(size):
                if (lines_left := lines_left - max(piece.count(b"\n"), piece.count(b"\r"))) < 0:
                    cause = (
                        "it unpacks to millions of like lines; if that is right, unpack it first"
                    )
                    raise FileProblem(path, cause)
                yield piece
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileProblem(path, f"it is not a whole gzip file ({error})") from error


class TextFile:
    """A text file of any size, perhaps gzipped."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        head = next(_pieces(path, HEAD_BYTES), b"")
        self.encoding = encoding or codec_of(head)
        self.head = head[: BLOCK_BYTES // 2].decode(self.encoding, "replace").removeprefix("\ufeff")
        self.is_longer = len(head) > BLOCK_BYTES // 2
        if not _is_text(self.head):
            cause = "give it the suffix of its format"
            if "\0" in self.head[:4]:
                cause = f"or is UTF-16 with no byte-order mark; {NAME_IT}"
            raise FileProblem(path, f"it is not text; {cause}")

    def blocks(self, size: int = BLOCK_BYTES) -> Iterator[bytes]:
        """Whole lines as UTF-8, for `text_of`. Raises OverflowError at an endless line."""
        pieces = _pieces(self.path, size)
        if not _is_utf8(self.encoding):
            pieces = map(str.encode, codecs.iterdecode(pieces, self.encoding))
        line: list[bytes] = []
        try:
            for number, piece in enumerate(pieces):
                piece = piece if number else piece.removeprefix(codecs.BOM_UTF8)
                if end := piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1:
                    block, line = b"".join([*line, memoryview(piece)[:end]]), []
                    yield block
                line.append(piece[end:])
                if sum(map(len, line)) > MAX_ROW_BYTES:
                    raise OverflowError
        except UnicodeError as error:
            cause = f"part of it is not {self.encoding} text; {NAME_IT}"
            raise FileProblem(self.path, cause) from error
        if any(line):
            yield b"".join(line)

    def lines(self, size: int = BLOCK_BYTES) -> Iterator[tuple[int, list[str]]]:
        """Runs of lines with their ends, each with the number of its first."""
        number = 1
        try:
            for block in self.blocks(size):
                yield number, (lines := lines_of(block))
                number += len(lines)
        except OverflowError:
            raise FileProblem(self.path, TOO_LONG, number) from None


def text_of(utf8: bytes) -> str:
    return utf8.decode("utf-8", STRAY)


def lines_of(utf8: bytes) -> list[str]:
    # Unlike that of str, this splits at no other characters than CR and LF.
    return [line.decode("utf-8", STRAY) for line in utf8.splitlines(keepends=True)]


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file that is meant to be small, such as one of costs."""
    lines, size = [], 0
    for _, more in TextFile(path, encoding).lines():
        lines += more
        if (size := size + sum(map(len, more))) > HEAD_BYTES:
            raise FileProblem(
                path, f"it is larger than {HEAD_BYTES >> 20} MiB, so is it the right file?"
            )
    return "".join(lines)
