"""Keeps a run from writing over, or leaving out, work that people have done."""

from collections.abc import Sequence
from pathlib import Path

import click

from reviewrank_cli.arguments import Classifier
from reviewrank_cli.files import names
from reviewrank_cli.files.errors import FileProblem, listed
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import check_table_path
from reviewrank_cli.manifest.record import file_sha256, model_path, read_record, record_path
from reviewrank_cli.manifest.recording import input_paths
from reviewrank_cli.progress import note


def checked_outputs(
    classifier: Classifier,
    out: Path,
    report: Path | None,
    tables: Sequence[Path | None],
    lists_to_fill_in: Sequence[Path | None],
) -> Outputs:
    """Refuses, before the work is done, any place where a result or its record cannot go."""
    outputs = Outputs(input_paths())
    kept_model = None if classifier.trained_model else model_path(out)
    outputs.check(out, *tables, *lists_to_fill_in, report, record_path(out), kept_model)
    for path in (out, *tables, *lists_to_fill_in):
        check_table_path(path)
    for path in lists_to_fill_in:
        refuse_to_lose_work(path)
    _compare_with_last_run(out, classifier.reviewed)
    return outputs


def _compare_with_last_run(out: Path, reviewed: Sequence[Path]) -> None:
    """Nothing is remembered between runs, so a file that is left out takes its answers with it."""
    try:
        earlier = read_record(record_path(out))
    except (OSError, FileProblem):
        return
    given = click.get_current_context().params

    def recorded(option: str) -> list[str]:
        return list(map(str, paths)) if type(paths := earlier.options.get(option)) is list else []

    def place(name: str) -> Path:
        return (out.parent / name).resolve()

    hashes, places = set(map(file_sha256, reviewed)), {path.resolve() for path in reviewed}
    # New answers on the same documents make a next round. The same answers may be a what-if.
    volumes = {path.resolve() for path in given.get("collection", ())}
    is_same_matter = not volumes.isdisjoint(map(place, recorded("collection")))
    goes_on = is_same_matter and not hashes.issubset(map(str, earlier.inputs.values()))
    for name in ("attorneys", "privilege_term", "released", "prove_recall"):
        if earlier.options.get(name) and not given.get(name):
            cause = f"the last run had --{name.replace('_', '-')}, and this one does not"
            if goes_on and name != "prove_recall":
                fix = f"give it again or, to do without, delete {record_path(out)}"
                raise FileProblem(out, f"{cause}; {fix}")
            note(f"Warning: {cause}.")
    if reviewed and (seed := earlier.options.get("seed", 0)) != given["seed"]:
        note(f"Warning: the last run had --seed {seed}. Its random draws no longer count as such.")
    others = (name for name in recorded("reviewed") if place(name) not in places)
    if dropped := [name for name in others if earlier.inputs.get(name) not in hashes]:
        note(
            f"Warning: the last run had {listed(dropped)} as --reviewed, and this one does not. "
            "Answers that are only there no longer count."
        )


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
