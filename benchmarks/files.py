"""Times each file writer and reader, in seconds of CPU, on synthetic text.

python -m benchmarks.files [--rows 1000000] [--documents 10000]
"""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from reviewrank_cli.files.reading import Reading
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.table import Table
from reviewrank_cli.files.writing.cells import Columns
from reviewrank_cli.files.writing.output import Outputs
from reviewrank_cli.files.writing.writers import write_table

WORDS = ["the", "price", "was", "café,", "staff", "contract", "delivery", '"late"', "and", "so.\n"]


def synthetic(rows: int, characters: int) -> Columns:
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(WORDS, characters // 6)) for _ in range(50)]
    return {
        "id": [f"{row:08}" for row in range(rows)],
        "text": [f"{texts[row % len(texts)]} {row}" for row in range(rows)],
        "rank": np.arange(rows) + 1,
        "score": random.random(rows),
    }


def write(path: Path, columns: Columns) -> None:
    if path.suffix == ".svm":
        features = " ".join(f"{7 * n}:0.{n}31415" for n in range(1, len(columns["text"][0]) // 6))
        path.write_text(f"1,2 {features}\n" * len(columns["id"]))
    elif path.suffix:
        with Outputs() as outputs:
            write_table(outputs, path, columns)
    else:
        path.mkdir()
        for key, text in zip(columns["id"], columns["text"], strict=True):
            (path / f"{key}.txt").write_text(text, "utf-8")


def cpu_seconds() -> float:
    """With those of the process that reads a workbook."""
    return time.process_time() + sum(os.times()[2:4])


def seconds(name: str, columns: Columns) -> str:
    """Reading takes in the check of ids and the chunks that are sent for scoring."""
    with TemporaryDirectory() as folder:
        path, start = Path(folder, name), cpu_seconds()
        write(path, columns)
        written = cpu_seconds()
        rows = sum(map(len, Collection(Table(path, Reading())).chunks()))
        read = cpu_seconds()
    assert rows == len(columns["id"])
    is_ours = path.suffix not in ("", ".svm")
    return f"{read - written:.2f}" + (f" / {written - start:.2f}" if is_ours else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="of 80 characters")
    parser.add_argument("--documents", type=int, default=10_000, help="of 30 KB")
    sizes = parser.parse_args()
    small, rows = synthetic(1000, 80), synthetic(sizes.rows, 80)
    documents = synthetic(sizes.documents, 30_000)
    print(f"| Read / write | 1,000 rows | {sizes.rows:,} rows | {sizes.documents:,} documents |")
    print("|---|---|---|---|")
    for name in ("a.csv", "a.dat", "a.jsonl", "a.xlsx", "a.sav", "a.svm", "folder"):
        many = "" if name == "folder" else seconds(name, rows)
        long = "" if name == "a.svm" else seconds(name, documents)
        print(
            f"| {name.removeprefix('a')} | {seconds(name, small)} | {many} | {long} |", flush=True
        )


if __name__ == "__main__":
    main()
