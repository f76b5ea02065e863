"""Excel and OpenDocument workbooks, which are read whole."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem, listed, quoted
from reviewrank_cli.files.formats import sheets as reader
from reviewrank_cli.files.formats.grid import Grid, Row
from reviewrank_cli.files.reading import Reading


def _read_apart(path: Path, wanted: str) -> dict[str, list[Row]]:
    path.open("rb").close()  # So that a file that cannot be opened says so in the usual way.
    command = [sys.executable, "-P", "-m", reader.__name__, str(path), wanted]
    # Rust deadlocks if it runs out of memory while it writes a backtrace.
    quiet = os.environ | {"RUST_BACKTRACE": "0"}
    seconds = 120 + path.stat().st_size // 20_000
    try:
        child = subprocess.run(command, input=b"", capture_output=True, env=quiet, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise FileProblem(path, f"it was not read in {seconds} s; save the sheet as CSV") from None
    if child.returncode:
        cause = "it cannot be read as a workbook"
        if b"memory" in child.stderr.lower() or b"null" in child.stderr:
            cause = (
                "it needs far more memory than its size explains. Is there a stray cell far from "
                "the others? Ctrl+End shows it. Delete that, or save the sheet as CSV"
            )
        raise FileProblem(path, cause)
    if isinstance(result := pickle.loads(child.stdout), str):
        raise FileProblem(path, f"it cannot be read as a workbook ({result})")
    every, sheets = result
    if wanted and not sheets:
        raise FileProblem(path, f"it has no sheet {quoted(wanted)}, only {listed(every)}")
    return {name: rows for name, rows in sheets.items() if rows}


def read_workbook(path: Path, reading: Reading) -> Grid:
    sheets = _read_apart(path, reading.sheet or "")

    # Notes, pivot tables and code lists often sit beside the data.
    telling = frozenset(map(names.plain, reading.id_column + reading.text_column))
    telling = telling.union(*names.ID, *names.TEXT)
    likely = [
        name
        for name, rows in sheets.items()
        if any(names.plain(cell[:1000]) in telling for _, cells in rows[:20] for cell in cells)
    ] or list(sheets)
    if not likely:
        raise FileProblem(path, "it is empty")
    # Beside a work list of ours stands its frame, whose labels may look like a header.
    if len(likely) > 1 and likely[:2] != ["reviewrank", "frame"]:
        fix = "pick one with --sheet"
        if reading.companion:
            fix = "hide the others or, for examples, pick one with --examples-sheet"
        raise FileProblem(path, f"several sheets hold data: {listed(likely)}; {fix}")
    return Grid(f"workbook, sheet {quoted(likely[0])}", sheets[likely[0]].__iter__)
