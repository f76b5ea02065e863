"""The public sets under $REVIEWRANK_REFERENCE/data. docs/data.md gives their form and credit."""

import csv
import gzip
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from reviewrank.values.arrays import Flags, Floats, Integers

REVIEW_SETS = ("rcv1v2_subset", "reuters21578")
CODING_SETS = (
    "anes_important_issues",
    "anes_candidate_likes",
    "anes_office_pelosi",
    "nhs_fft",
    "nlupp_banking",
    "absa16_laptops",
)
SCREENING_SETS = (
    "screen_ace_inhibitors",
    "screen_calcium_blockers",
    "screen_depression",
    "screen_nudging",
    "foia_paragraphs",
)
_PARTS = ("train", "test")


@dataclass(frozen=True, eq=False)
class Dataset:
    folder: Path
    # A list of texts, or a SciPy sparse matrix where the set comes as vectors.
    documents: Any
    # Documents by labels.
    labels: Flags
    names: list[str]
    # Each document's line of the file.
    records: list[dict[str, Any]]

    def take(self, rows: Integers) -> Any:
        if isinstance(self.documents, list):
            return [self.documents[row] for row in rows]
        return self.documents[rows]

    def frame(self) -> dict[str, str]:
        """Each label's description or, where the set has none, its name."""
        path, described = self.folder / "frame.csv", {}
        if path.exists():
            with path.open(encoding="utf-8", newline="") as file:
                described = {row["code"]: row["label"] for row in csv.DictReader(file)}
        return {name: described.get(name, name) for name in self.names}

    def opinions(self, source: str) -> Floats:
        """A value for each document, or documents by labels where they list labels. NaN: none."""
        given = [record.get("opinions", {}).get(source) for record in self.records]
        if any(isinstance(each, list) for each in given):
            given = [[None if g is None else name in g for name in self.names] for g in given]
        return np.array(given, float)

    def header(self, name: str) -> list[str]:
        """A mail header of each document, such as "From"."""
        return [record.get("headers", {}).get(name, "") for record in self.records]

    def pairs(self) -> list[tuple[int, int]]:
        """Topics that stand in for (responsive, privileged), since no set has both labels.

        Without published pairs, those with prevalences in the range of the MINECORE paper's.
        """
        published = self.folder / "pairs.txt"
        if published.exists():
            columns = [self.names.index(name) for name in published.read_text().split()]
            return list(zip(columns[::2], columns[1::2], strict=True))
        together = self.labels.T.astype(np.float64) @ self.labels
        alone = together.diagonal()
        return [
            (first, second)
            for first, second in np.ndindex(together.shape)
            if 0.025 <= alone[first] / len(self.labels) <= 0.16
            and 0.01 <= together[first, second] / alone[first] <= 0.2
        ]


def load(name: str, split: int = 0) -> Dataset:
    """A whole set without its blank documents, shuffled by the split's number."""
    if "REVIEWRANK_REFERENCE" not in os.environ:
        sys.exit("Set REVIEWRANK_REFERENCE to the folder that holds data/.")
    folder = Path(os.environ["REVIEWRANK_REFERENCE"], "data", name)
    parts = _PARTS if (folder / "test.jsonl.gz").exists() else _PARTS[:1]
    records = [
        json.loads(line)
        for part in parts
        for line in gzip.decompress((folder / f"{part}.jsonl.gz").read_bytes()).splitlines()
    ]
    names = sorted({label for record in records for label in record["labels"]})
    column_of = {label: column for column, label in enumerate(names)}
    labels = np.zeros((len(records), len(names)), bool)
    for row, record in enumerate(records):
        labels[row, [column_of[label] for label in record["labels"]]] = True
    texts = [record["text"] for record in records]
    documents = _vectors(folder, parts) if any(folder.glob("*.svm.gz")) else texts
    whole = Dataset(folder, documents, labels, names, records)
    with_text = np.flatnonzero([bool(text.strip()) for text in texts])
    shuffled = np.random.default_rng(split).permutation(with_text)
    return Dataset(
        folder, whole.take(shuffled), labels[shuffled], names, [records[r] for r in shuffled]
    )


def _vectors(folder: Path, parts: tuple[str, ...]) -> Any:
    from scipy import sparse
    from sklearn.datasets import load_svmlight_files

    loaded = load_svmlight_files([folder / f"{part}.svm.gz" for part in parts], multilabel=True)
    matrix = sparse.vstack(loaded[::2], format="csr")
    # scikit-learn's linear models refuse the 64-bit indices that its reader returns.
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix)
    return matrix
