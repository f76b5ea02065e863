"""What the review learner reads of a document, in any of the three forms."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.documents import Documents, SparseRows, Strings
from reviewrank.values.rounds import Fields
from reviewrank_service.models.features.latent import Latent
from reviewrank_service.models.features.tfidf import TfIdf
from reviewrank_service.models.features.tokenizer import Tokenizer
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.learners.review.scorer import ReviewScorer
from reviewrank_service.models.learners.review.settings import SETTINGS
from reviewrank_service.models.learners.used_columns import UsedColumns, keep_columns
from reviewrank_service.models.model import Scorer

# Weights are divided by their feature's scale, and must stay inside float32.
_LEAST_SCALE = 1e-30
# A feature further out than this many of the sample's scales teaches no more.
_FAR = 1e3
# Of wider sparse rows, only the columns that the sample uses are kept.
_FULL_WIDTH = 1 << 20
# Neighbouring words of an address make its name and its domain.
_FIELD_TOKENIZER = Tokenizer(words=(1, 2))
# Scaling works in double precision, so it takes this much at a time.
_BLOCK_CELLS = 1 << 18
_NO_FIELDS = Fields()


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """`rows` turns documents into rows, the content's columns first and then each field's.

    `matrix` turns rows into what the SVM reads, and `linear` turns its weights into the rows'.
    """

    # Columns for the content.
    width: int
    tfidf: TfIdf | None = None
    used_columns: Integers | None = None
    fields: tuple[tuple[str, TfIdf], ...] = ()
    centre: Floats | float = 0.0
    scale: Floats | float = 1.0
    latent: Latent | None = None

    @classmethod
    def fit(cls, sample: Documents, fields: Fields = _NO_FIELDS, min_documents: int = 1) -> Self:
        """`fields` are the sample's. A term in fewer than `min_documents` of it is left out."""
        rows = sample.rows
        if isinstance(rows, Strings):
            short = np.median(rows.lengths) < SETTINGS.short_text_bytes
            tokenizer = Tokenizer(
                (1, 1), (4, 4) if short else (0, 0), stem_letters=SETTINGS.stem_letters
            )
            tfidf = TfIdf.fit(rows, tokenizer, min_documents=min_documents)
            by_field = [
                (name, TfIdf.fit(column, _FIELD_TOKENIZER, min_documents=2))
                for name, column in vars(fields).items()
                if column is not None
            ]
            return cls(tfidf.width, tfidf, fields=tuple(f for f in by_field if f[1].width))
        if not isinstance(rows, SparseRows):
            centre, spread = rows.mean(axis=0, dtype=float), rows.std(axis=0, dtype=float)
            scale = np.where(spread > _LEAST_SCALE, spread, np.inf)
            return cls(sample.width, centre=centre, scale=scale)
        # Column 0 is always kept, so that there is one.
        used = np.union1d(rows.columns, 0).astype(np.int32) if rows.width > _FULL_WIDTH else None
        rows = rows if used is None else keep_columns(rows, used)
        return cls(rows.width, used_columns=used, scale=_sparse_scale(rows))

    def with_latent(self, sample: Documents) -> Self:
        """`sample` holds rows. Dense ones have no use for latent features."""
        if sample.sparse is None:
            return self
        return replace(self, latent=Latent.fit(self.matrix(sample), SETTINGS.latent_directions))

    @property
    def converts(self) -> bool:
        """Whether `rows` gives anything but the documents themselves."""
        return self.tfidf is not None or self.used_columns is not None

    def rows(self, documents: Documents, fields: Fields = _NO_FIELDS) -> Documents:
        """`fields` are these documents'. One that is not given counts as empty."""
        if self.used_columns is not None and documents.sparse is not None:
            return Documents(sparse=keep_columns(documents.sparse, self.used_columns))
        if self.tfidf is None or not isinstance(texts := documents.rows, Strings):
            return documents
        terms = self.tfidf.transform(texts)
        if not self.fields:
            # Copied, since these are views of room for every occurrence of a term.
            terms = replace(terms, columns=terms.columns.copy(), values=terms.values.copy())
            return Documents(sparse=terms)
        from scipy.sparse import hstack

        parts, empty = [terms.to_scipy()], Strings(b"", np.zeros(len(texts), np.int32))
        for name, tfidf in self.fields:
            part = tfidf.transform(getattr(fields, name) or empty).to_scipy()
            weight = SETTINGS.subject_weight if name == "subjects" else SETTINGS.field_weight
            parts.append(part * np.float32(weight))
        return Documents(sparse=SparseRows.of(hstack(parts, format="csr")))

    def matrix(self, rows: Documents) -> Any:
        """Float32 CSR, with the latent features last."""
        from scipy.sparse import csr_matrix, hstack

        if rows.dense is not None:
            values, step = np.empty(rows.dense.shape, np.float32), _BLOCK_CELLS // rows.width + 1
            for start in range(0, len(values), step):
                block = (rows.dense[start : start + step] - self.centre) / self.scale
                values[start : start + step] = block.clip(-_FAR, _FAR)
            return _dense_as_csr(values)
        matrix = rows.sparse.to_scipy() if rows.sparse else csr_matrix((0, self.width))
        if isinstance(self.scale, np.ndarray):
            matrix = matrix.astype(float)
            matrix.sum_duplicates()
            values = (matrix.data / self.scale[matrix.indices]).clip(-_FAR, _FAR)
            matrix.data = values.astype(np.float32)
        if self.latent is None:
            return matrix
        return hstack([matrix, _dense_as_csr(self.latent.transform(matrix))], format="csr")

    @property
    def latent_width(self) -> int:
        return self.latent.basis.shape[1] if self.latent else 0

    def linear(self, weights: Floats, bias: Floats) -> Linear:
        """From weights for the matrix's columns by outputs. It scores rows."""
        width = len(weights) - self.latent_width
        folded = weights[:width].astype(float)
        if self.latent:
            folded[self.latent.columns] += self.latent.basis @ weights[width:].astype(np.float32)
            bias = bias - self.latent.centre @ weights[width:]
        folded = folded.T / self.scale
        bias = bias - (folded * self.centre).sum(axis=1)
        return Linear(folded.T.astype(np.float32), bias.astype(np.float32))

    def scorer(self, linear: Linear, heads: Floats) -> Scorer:
        """For a model file, which scores a document's content alone."""
        content = Linear(linear.weights[: self.width], linear.bias, self.tfidf)
        scorer = ReviewScorer(content, heads.astype(np.float32))
        if self.used_columns is None:
            return scorer
        return UsedColumns(self.used_columns.astype(np.int32), scorer)


def _sparse_scale(rows: SparseRows) -> Floats:
    """Weights such as tf-idf keep their proportions. A column in far larger units is scaled."""
    sizes = abs(rows.values).astype(float)
    usual = np.median(sizes[sizes > 0]) if sizes.any() else 1.0
    scale = np.full(rows.width, max(10 * usual, _LEAST_SCALE))
    large = sizes > scale[0]
    np.maximum.at(scale, rows.columns[large], sizes[large])
    return scale


def _dense_as_csr(values: Floats) -> Any:
    """Zeros are kept, which spares the search for them and its copies."""
    from scipy.sparse import csr_matrix

    rows, width = values.shape
    columns = np.tile(np.arange(width, dtype=np.int32), rows)
    return csr_matrix((values.ravel(), columns, np.arange(rows + 1) * width), values.shape)
