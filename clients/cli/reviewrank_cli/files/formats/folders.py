"""A folder as a table: a document for each file, or for each mail in a mailbox."""

import mailbox
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.formats.grid import Column, Grid
from reviewrank_cli.files.formats.mail import HEADERS, Mail, read_mail
from reviewrank_cli.files.formats.text_files import TextFiles
from reviewrank_cli.files.reading import Reading

MAIL_SUFFIXES = ".eml", ".mbox"
TEXT_SUFFIXES = "", ".txt", ".text", ".md", *MAIL_SUFFIXES
CLUTTER = "thumbs.db", "desktop.ini"
# A production keeps the forms of its documents in folders side by side: TEXT/001, NATIVES/001.
_FORM = re.compile(r"(?i)(?<![^/])(?:(?:extracted.?|full.?)?te?xt|ocr|native|image)s?[ _-]?\d*/")
_COLUMNS = tuple(map(Column, ("id", "text", "file name", "force review", *HEADERS)))


def read_folder(path: Path, reading: Reading) -> Grid:
    """`path` may be one file of mail too. What is not wholly read is marked for a person."""
    files = [(file, *_stem_and_suffix(file)) for file in sorted(_files(path))]
    documents = _without_natives(files)
    stems_differ = len({stem for _, stem, _ in documents}) == len(documents)
    reader = TextFiles(path, reading)
    has_mail = any(suffix in ("", ".", *MAIL_SUFFIXES) for _, _, suffix in documents)
    columns = _COLUMNS if has_mail else _COLUMNS[: -len(HEADERS)]

    def rows() -> Iterator[list[str]]:
        for number, (file, stem, suffix) in enumerate(documents, 1):
            key = stem if stems_differ else file
            if suffix == ".mbox":
                found = _mailbox(key, reader.locate(file, number), reading)
            elif suffix in (".", *TEXT_SUFFIXES):
                found = iter([(key, reader.document(reader.locate(file, number)))])
            else:
                found = iter([(key, Mail())])
            for key, mail in found:
                headers = (mail.headers.get(name, "") for name in HEADERS)
                yield [key, mail.text, file, "" if mail.complete else "yes", *headers][
                    : len(columns)
                ]

    described = "folder of text files" if path.is_dir() else "mail"
    return Grid(described, lambda: enumerate(rows(), 1), columns, is_folder=True)


def _files(folder: Path) -> Iterator[str]:
    if not folder.is_dir():
        yield folder.name
        return
    for parent, folders, found in os.walk(folder, onerror=_fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in folders:
            if Path(parent, name).is_symlink():
                raise FileProblem(Path(parent, name), "links to folders are not followed")
        prefix = Path(parent).relative_to(folder).as_posix()
        for name in found:
            if not name.startswith(".") and name.lower() not in CLUTTER:
                yield name if prefix == "." else f"{prefix}/{name}"


def _fail(error: OSError) -> None:
    raise error


def _stem_and_suffix(file: str) -> tuple[str, str]:
    folder, _, name = file.rpartition("/")
    # The names in a Maildir have dots, but no suffix.
    if folder.rpartition("/")[2] in ("cur", "new") and re.match(r"\d{9,}\.", name):
        return name, ""
    stem, suffix = os.path.splitext(name)  # noqa: PTH122
    return stem, suffix.lower()


def _without_natives(files: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """A .txt file is the text of the one other file of its name, beside it or in a twin folder."""
    places = [(_FORM.sub("", file[: file.rfind("/") + 1]), stem) for file, stem, _ in files]
    suffixes = [suffix for _, _, suffix in files]
    texts = {place for place, suffix in zip(places, suffixes, strict=True) if suffix == ".txt"}
    is_native = [suffix not in (".", *TEXT_SUFFIXES) for suffix in suffixes]
    beside = [(file.rpartition("/")[0], stem) for file, stem, _ in files]
    natives = Counter(place for place, native in zip(beside, is_native, strict=True) if native)
    return [
        file
        for file, place, here, native in zip(files, places, beside, is_native, strict=True)
        if not (native and place in texts and natives[here] == 1)
    ]


def _mailbox(key: str, place: str, reading: Reading) -> Iterator[tuple[str, Mail]]:
    with open(place, "rb") as stream:  # noqa: PTH123
        if stream.read(5) != b"From ":
            yield key, Mail(complete=False)
            return
    with closing(mailbox.mbox(place, create=False)) as box:
        for number, entry in enumerate(box.iterkeys(), 1):
            yield f"{key}-{number}", read_mail(box.get_bytes(entry), reading.max_logo_bytes)
