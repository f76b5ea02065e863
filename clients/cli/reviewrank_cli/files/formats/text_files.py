"""Text that lies in files of its own: beside a load file, or in a folder."""

import os
import re
import unicodedata
from collections import Counter
from pathlib import Path, PureWindowsPath

from reviewrank_cli.files.errors import FileProblem, quoted
from reviewrank_cli.files.formats.decoding import read_text
from reviewrank_cli.files.formats.grid import Column, Grid
from reviewrank_cli.files.reading import Reading

TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".eml")
CLUTTER = ("thumbs.db", "desktop.ini")

_PATH = re.compile(
    r"""(?: [^\n:]*\\[^\n:]* | [^\s:]*/[^\n:]* | [^\s:]+ ) \.txt  # With a folder or no spaces.
    | [\w.-]+ (?: \\[\w.-]+ )+ \.\w{3,4}                          # TEXT\001\A1.ocr
    | (?: \.{1,2}[\\/] | [a-z]:[\\/] ) .* | [\\/]\S+              # It starts as paths do.
    """,
    re.IGNORECASE | re.VERBOSE,
)


def looks_like_path(cell: str) -> bool:
    # This is asked of every cell of a load file, and prose fails the first tests quickly.
    if len(cell) >= 400:
        return False
    cell = cell.strip()
    could_be = cell[-4:].lower() == ".txt" or "\\" in cell or "/" in cell[:3]
    return could_be and _PATH.fullmatch(cell) is not None


class TextFiles:
    """Reads the files that a table points to. A load file comes from outside, so its paths are
    trusted only within its own folder, or a root that the user names."""

    def __init__(self, source: Path, reading: Reading) -> None:
        self._source, self._encoding, root = source, reading.encoding, reading.text_root
        self._listings: dict[Path, dict[str, list[str]]] = {}
        folder = source if source.is_dir() else source.parent
        self.roots = [place.resolve() for place in (folder, root) if place is not None]
        self._prefixes = tuple(os.path.join(place, "") for place in self.roots)  # noqa: PTH118

    def read(self, cell: str, row: int) -> str:
        written = cell.strip()
        if not written:
            return ""
        # A Windows path that starts with one backslash starts at the volume.
        relative = re.sub(r"^\\(?!\\)", "", written).replace("\\", "/")
        foreign = "\0" in written or (os.name != "nt" and bool(PureWindowsPath(written).drive))
        allowed = False
        for root in [] if foreign else self.roots:
            # Symbolic links are followed before the check.
            place = os.path.realpath(root / relative)
            if place.startswith(self._prefixes) and not os.path.isfile(place):  # noqa: PTH113
                place = os.path.realpath(self._as_on_disk(Path(place)))
            if place.startswith(self._prefixes):
                allowed = True
                if os.path.isfile(place):  # noqa: PTH113
                    return read_text(Path(place), self._encoding)
        where = " or ".join(map(str, self.roots))
        if allowed:
            cause = f"is missing from {where}; if paths start elsewhere, name it with --text-root"
        else:
            cause = f"lies outside {where}; to allow another folder, name it with --text-root"
        raise FileProblem(self._source, f"the text file {quoted(written, 200)} {cause}", row)

    def _as_on_disk(self, place: Path) -> Path:
        """Load files are made on Windows, where letter case does not tell names apart."""
        if place in self.roots or os.path.lexists(place):
            return place
        folder = self._as_on_disk(place.parent)
        if folder not in self._listings:
            self._listings[folder] = {}
            for entry in folder.iterdir() if folder.is_dir() else ():
                self._listings[folder].setdefault(_folded(entry.name), []).append(entry.name)
        spellings = self._listings[folder].get(_folded(place.name), [])
        return folder / (spellings[0] if len(spellings) == 1 else place.name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def read_folder(folder: Path) -> Grid:
    """A document for each file. One that is not text has no text, so it goes to a person."""
    files: list[str] = []
    for parent, folders, found in os.walk(folder, onerror=_fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in folders:
            if Path(parent, name).is_symlink():
                raise FileProblem(Path(parent, name), "links to folders are not followed")
        prefix = Path(parent).relative_to(folder).as_posix()
        files += (
            name if prefix == "." else f"{prefix}/{name}"
            for name in found
            if not name.startswith(".") and name.lower() not in CLUTTER
        )
    parts = [(file, *os.path.splitext(file.rpartition("/")[2])) for file in sorted(files)]  # noqa: PTH122
    texts = Counter(stem for _, stem, suffix in parts if suffix.lower() in TEXT_SUFFIXES)
    # A native file that has a text file of its name is the same document.
    documents = [
        (file, stem, suffix.lower() in TEXT_SUFFIXES)
        for file, stem, suffix in parts
        if suffix.lower() in TEXT_SUFFIXES or stem not in texts
    ]
    stems_differ = len({stem for _, stem, _ in documents}) == len(documents)
    rows = [
        [stem if stems_differ else file, file if is_text else "", file]
        for file, stem, is_text in documents
    ]
    columns = Column("id"), Column("text path"), Column("file name")
    return Grid("folder of text files", lambda: enumerate(rows, 1), columns)


def _fail(error: OSError) -> None:
    raise error
