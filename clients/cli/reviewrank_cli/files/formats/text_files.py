"""Text that lies in files of its own: beside a load file, or in a folder."""

import os
import re
import unicodedata
from pathlib import Path, PureWindowsPath

from reviewrank_cli.files.errors import FileProblem, quoted
from reviewrank_cli.files.formats.decoding import NAME_IT, decoded
from reviewrank_cli.files.formats.mail import Mail, looks_like_mail, read_mail
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.progress import note

LONGEST_PATH = 400
MOST_NOTES = 10

_PATH = re.compile(
    r"""(?: [^\n:]*\\[^\n:]* | [^\s:]*/[^\n:]* | [^\s:]+ ) \.txt  # With a folder or no spaces.
    | [\w.-]+ (?: \\[\w.-]+ )+ \.\w{3,4}                          # TEXT\001\A1.ocr
    | (?: \.{1,2}[\\/] | [a-z]:[\\/] ) .* | [\\/]\S+              # It starts as paths do.
    """,
    re.IGNORECASE | re.VERBOSE,
)


def looks_like_path(cell: str) -> bool:
    # This is asked of every cell of a load file, and prose fails the first tests quickly.
    if len(cell) >= LONGEST_PATH:
        return False
    cell = cell.strip()
    could_be = cell[-4:].lower() == ".txt" or "\\" in cell or "/" in cell[:3]
    return could_be and _PATH.fullmatch(cell) is not None


class TextFiles:
    """Reads the files that a table points to. A load file comes from outside, so its paths are
    trusted only within its own folder, or a root that the user names."""

    def __init__(self, source: Path, reading: Reading) -> None:
        self._source, self._encoding, root = source, reading.encoding, reading.text_root
        self._most_bytes, self._given_up = reading.max_text_bytes, set[str]()
        self._logo_bytes = reading.max_logo_bytes
        self._listings: dict[Path, dict[str, list[str]]] = {}
        folder = source if source.is_dir() else source.parent
        self.roots = [place.resolve() for place in (folder, root) if place is not None]
        self._prefixes = tuple(os.path.join(place, "") for place in self.roots)  # noqa: PTH118

    def read(self, cell: str, row: int) -> str:
        """A mail that is not wholly read has no text here, since no column can mark it."""
        if not cell.strip():
            return ""
        document = self.document(self.locate(cell.strip(), row))
        return document.text if document.complete else ""

    def document(self, place: str) -> Mail:
        """Any text file, as a mail with no headers if it is not one."""
        suffix = os.path.splitext(place)[1].lower()  # noqa: PTH122
        with open(place, "rb") as stream:  # noqa: PTH123
            is_whole = os.fstat(stream.fileno()).st_size <= self._most_bytes
            content = stream.read(-1 if is_whole else 1 << 16)
        # Extracted text often starts with a mail's headers, but not with those of its encoding.
        sign = b"mime-version|content-transfer-encoding" if suffix in (".txt", ".md") else b"from"
        is_mail = suffix == ".eml" or looks_like_mail(content, sign)
        if not is_whole:
            self.give_up(place, f"it is past {self._most_bytes:,} bytes")
            return Mail(read_mail(content).headers if is_mail else {}, complete=False)
        if is_mail:
            return read_mail(content, self._logo_bytes)
        try:
            return Mail(text=decoded(content, self._encoding))
        except UnicodeError:
            self.give_up(place, f"it is not text that can be read; {NAME_IT}")
            return Mail(complete=False)

    def give_up(self, where: str, cause: str) -> None:
        if where not in self._given_up and len(self._given_up) < MOST_NOTES:
            self._given_up.add(where)
            note(f"{where} counts as having no text: {cause}")

    def locate(self, written: str, row: int) -> str:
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
                    return place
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
