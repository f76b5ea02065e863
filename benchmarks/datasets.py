"""The public sets under $REVIEWRANK_REFERENCE/data. Each one's SOURCE.md gives its credit."""

import gzip
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from reviewrank.values.arrays import Flags, Integers

REVIEW_SETS = ("rcv1v2_subset", "reuters21578")
CODING_SETS = (
    "anes_important_issues",
    "anes_candidate_likes",
    "anes_office_pelosi",
    "nhs_fft",
    "nlupp_banking",
    "absa16_laptops",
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

    def take(self, rows: Integers) -> Any:
        if isinstance(self.documents, list):
            return [self.documents[row] for row in rows]
        return self.documents[rows]

    def pairs(self) -> list[tuple[int, int]]:
        """Columns that stand in for (responsive, privileged): no set has real privilege labels.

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
    records = [
        json.loads(line)
        for part in _PARTS
        for line in gzip.decompress((folder / f"{part}.jsonl.gz").read_bytes()).splitlines()
    ]
    names = sorted({label for record in records for label in record["labels"]})
    column_of = {label: column for column, label in enumerate(names)}
    labels = np.zeros((len(records), len(names)), bool)
    for row, record in enumerate(records):
        labels[row, [column_of[label] for label in record["labels"]]] = True
    texts = [record["text"] for record in records]
    whole = Dataset(
        folder, _vectors(folder) if any(folder.glob("*.svm.gz")) else texts, labels, names
    )
    with_text = np.flatnonzero([bool(text.strip()) for text in texts])
    shuffled = np.random.default_rng(split).permutation(with_text)
    return Dataset(folder, whole.take(shuffled), labels[shuffled], names)


def _vectors(folder: Path) -> Any:
    from scipy import sparse
    from sklearn.datasets import load_svmlight_files

    loaded = load_svmlight_files([folder / f"{part}.svm.gz" for part in _PARTS], multilabel=True)
    matrix = sparse.vstack(loaded[::2], format="csr")
    # scikit-learn's linear models refuse the 64-bit indices that its reader returns.
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix)
    return matrix
