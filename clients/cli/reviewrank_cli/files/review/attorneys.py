"""Counsel's list for the privilege screen: a name, an address or an @domain on each line."""

import re
from pathlib import Path

from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem, quoted
from reviewrank_cli.files.formats.decoding import read_text, suffix_of
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.table import WORKBOOKS, read_grid

_ADDRESS = re.compile(r"[\w.%+'*-]*@[\w-]+(?:\.[\w-]+)+")
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|gov|edu|law|legal|example|[a-z]{2})")
(_HEADINGS,) = names.tiers(
    "name|attorney|lawyer|email|domain + |s, full|first|last|attorney + name, counsel, "
    "email address, address, addresses"
)


def read_attorneys(path: Path) -> tuple[str, ...]:
    """`Jane Roe <jr@law.example>` is two entries, as are two cells. # starts a comment."""
    if suffix_of(path) in WORKBOOKS:
        lines = ["\t".join(cells) for _, cells in read_grid(path, Reading()).rows()]
    else:
        lines = read_text(path).splitlines()
    entries: list[str] = []
    for number, line in enumerate(lines, 1):
        cells = [cell for cell in re.split(r"[,;\t|]", line) if cell.strip()]
        if not entries and _HEADINGS.issuperset(map(names.plain, cells)):
            continue
        if any(map(names.is_error, cells)):
            raise FileProblem(path, f"{quoted(line)} holds a spreadsheet's error; mend it", number)
        line = re.sub(r"(^|\s)#.*|^sep=.$|mailto:", "", line)
        entries += (found.removeprefix("*") for found in _ADDRESS.findall(line))
        # "Roe, Jane" is one name, so a comma divides nothing.
        for part in re.split(r"[;\t|]", _ADDRESS.sub("\t", line)):
            if names.plain(name := re.sub(r'["<>\[\]]|\($|^\)', "", part).strip(" ,")):
                entries += [f"@{name}", name] if _DOMAIN.fullmatch(name) else [name]
                # In "Jane Roe, Partner" and "Jane Roe (Firm LLP)", a part is a whole name.
                entries += (one.strip() for one in re.split("[,()]", name) if len(one.split()) > 1)
    if not entries:
        raise FileProblem(
            path, "it names nobody; give a name, an address or an @domain on each line"
        )
    return tuple(dict.fromkeys(entries))
