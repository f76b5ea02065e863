"""Lists that people have begun to fill in."""

from pathlib import Path

from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.table import Table


def refuse_to_lose_work(path: Path | None) -> None:
    """A list to fill in is not written over one that somebody has begun to fill in."""
    if path is None or not path.is_file():
        return
    try:
        table = Table(path, Reading())
    except FileProblem:
        return
    roles = names.RESPONSIVE, names.PRIVILEGED, names.CHECKED
    answers = [n for role in roles if (n := table.usual(role)) is not None]
    codes, suggested = table.usual(names.CODES), table.usual(names.SUGGESTED)
    for _, cells in table.rows():
        before = "" if suggested is None else cells[suggested]
        if any(cells[n].strip() for n in answers) or (codes is not None and cells[codes] != before):
            raise table.problem("it holds somebody's answers; move it, or choose another name")
