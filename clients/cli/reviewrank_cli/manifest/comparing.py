"""How two results differ, when their hashes do."""

from pathlib import Path

import numpy as np

from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.spreadsheet_text import restored
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.wording import count

_DECIDED = ("decision", "provisional", "own_decision", "review", "codes", "status")
# Processors round differently in the last digit, which lets near-ties change places.
_FEW_PLACES, _SHARE_OF_PLACES = 3, 0.005


def compare(first: Path, second: Path) -> tuple[bool, str]:
    """Whether they are the same but for the order of near-ties, and how they differ."""
    (decided, ranks), (decided_again, ranks_again) = _read(first), _read(second)
    if changed := sum(map(tuple.__ne__, decided, decided_again)):
        return False, f"{count(changed, 'row')} came out differently"
    moves = np.abs(ranks - ranks_again)
    if not moves.any():
        return False, "the decisions are, but not all that is said of them"
    slight = moves.max() <= max(_FEW_PLACES, _SHARE_OF_PLACES * ranks.max())
    return slight, (
        f"{count((moves > 0).sum(), 'rank')} moved, by at most {count(moves.max(), 'place')}"
    )


def _read(path: Path) -> tuple[list[tuple[str, ...]], np.ndarray]:
    table = Table(path, Reading())
    # With several questions, a column's name starts with its question's.
    starts = [name.removesuffix("same_as") for name in table.names if name.endswith("same_as")]
    ranked = [
        n for n, name in enumerate(table.names) if name in [f"{s}rank" for s in starts or [""]]
    ]
    if not ranked:
        raise table.problem("it is not a result of `review` or `code`")
    columns = [n for n, name in enumerate(table.names) if name.endswith(_DECIDED)]
    rows = [cells for _, cells in table.rows()]
    ranks = np.array([float(cells[n] or 0) for cells in rows for n in ranked])
    decided = [tuple(restored(cells[n]) for n in columns) for cells in rows]
    # A row with no rank comes after all the others.
    return decided, np.where(ranks > 0, ranks, ranks.max() + 1)
