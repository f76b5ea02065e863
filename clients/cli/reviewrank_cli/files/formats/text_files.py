"""Text that lies in files of its own: beside a load file, or in a folder."""

import os
import re
from collections import Counter
from pathlib import Path, PureWindowsPath

from reviewrank_cli.files.errors import FileProblem, quoted
from reviewrank_cli.files.formats.decoding import read_text
from reviewrank_cli.files.formats.grid import Column, Grid

TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".eml")
CLUTTER = ("thumbs.db", "desktop.ini")

# One line that ends in .txt and has a folder or no spaces; or one word that starts as paths do.
_PATH = re.compile(
    r"(?:[^\n:]*\\[^\n:]*|[^\s:]*/[^\n:]*|[^\s:]+)\.txt|(?:\.{1,2}[\\/]|[a-z]:[\\/]).*|[\\/]\S+",
    re.IGNORECASE,
)


def looks_like_path(cell: str) -> bool:
    cell = cell.strip()
    # This is asked of every cell of a load file, and prose fails the first test quickly.
    could_be = cell[-4:].lower() == ".txt" or "\\" in cell[:3] or "/" in cell[:3]
    return could_be and len(cell) < 400 and _PATH.fullmatch(cell) is not None


class TextFiles:
    """Reads the files that a table points to. A load file comes from outside, so its paths are
    trusted only within its own folder, or a root that the user names."""

    def __init__(self, source: Path, root: Path | None) -> None:
        self._source = source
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
        # Symbolic links are followed before the check.
        places = [] if foreign else [os.path.realpath(f"{root}/{relative}") for root in self.roots]
        if places and os.path.isabs(relative):  # noqa: PTH117
            places = [os.path.realpath(relative)]
        allowed = [Path(place) for place in places if place.startswith(self._prefixes)]
        for place in allowed:
            if place.is_file():
                return read_text(place)
        where = " or ".join(map(str, self.roots))
        if allowed:
            cause = f"is missing from {where}; if paths start elsewhere, name it with --text-root"
        else:
            cause = f"lies outside {where}; to allow another folder, name it with --text-root"
        raise FileProblem(self._source, f"the text file {quoted(written, 200)} {cause}", row)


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
