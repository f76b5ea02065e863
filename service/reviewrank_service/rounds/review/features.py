"""A collection as the review learner reads it. It is prepared once, and kept for later rounds."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.documents import Documents, Strings
from reviewrank.values.models import BLANK
from reviewrank.values.rounds import Fields
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.features.rows import stack
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.learners.review.features import FeatureSpace
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.resemblance import resemble

# The vocabulary and the latent features come from a sample of at most this much.
_SAMPLE_ROWS, _SAMPLE_BYTES = 12_000, 24 << 20
# Rows on each side of a test of resemblance.
_COMPARED_ROWS = 1500
_MOST_REQUEST_CHARACTERS, _MOST_WILDCARDS = 100_000, 200
_EXCLUDED = re.compile(r'\bNOT\s+(?:\([^()]*\)|"[^"]*"|\S+)')
_WILDCARD = re.compile(r"\b(\w{3,})[*!]")


@dataclass(frozen=True, eq=False)
class ReviewFeatures:
    space: FeatureSpace
    # The documents and examples, as the space's rows.
    rows: Collection
    # The request as a row of the matrix, if there is one.
    request: Any
    # The documents that have content, in a random order that no draw uses.
    shuffled: Integers
    # Features in a document as it was sent; 0 for text.
    width: int
    # What it was prepared under, beside the collection.
    name: tuple[str, bool]

    @classmethod
    def of(cls, collection: Collection, request: str, latent: bool) -> Self:
        if len(request) > _MOST_REQUEST_CHARACTERS:
            cause = f"is past the limit of {_MOST_REQUEST_CHARACTERS:,} characters"
            raise InvalidInput("brief.request", cause)
        name = cls.name_for(request, latent)
        return collection.prepared(name, lambda: cls._made(collection, request.strip(), latent))

    @staticmethod
    def name_for(request: str, latent: bool) -> tuple[str, str, bool]:
        return "review features", request, latent

    def matrix(self, rows: Integers) -> Any:
        """What the SVM reads of these rows, which must rise."""
        return self.space.matrix(self.rows.take(rows))

    def scores(self, linear: Linear) -> Floats:
        """Documents by outputs."""
        return np.concatenate(self.rows.map(lambda block, _: linear.scores(block)))

    def resemble(self, first: Integers, second: Integers) -> bool:
        """Each side is in random order. Fields stay out, since examples may have none."""
        first, second = first[:_COMPARED_ROWS], second[:_COMPARED_ROWS]
        both = np.union1d(first, second)
        matrix = replace(self.space, latent=None).matrix(self.rows.take(both))
        matrix = matrix[:, : self.space.width]
        return resemble(*(matrix[np.searchsorted(both, side)] for side in (first, second)))

    @classmethod
    def _made(cls, collection: Collection, request: str, latent: bool) -> Self:
        has_content = collection.fingerprints(exact=True) != BLANK
        shuffled = np.random.default_rng(0).permutation(collection.rows).astype(np.int32)
        shuffled = shuffled[has_content[shuffled]]
        documents, examples = (shuffled[(shuffled < collection.size) == own] for own in (1, 0))
        chosen = _sampled(collection, documents, examples)
        sample = collection.take(chosen)
        read, asked = sample, None
        if request:
            if sample.texts is None:
                raise InvalidInput("brief.request", "it needs documents that are texts")
            asked = Documents(texts=Strings.of([_search_terms(request, sample.texts)]))
            read = stack([sample, asked])
        # A term of one document teaches nothing of the others, if those are all in the sample.
        fewest = 2 if len(chosen) == len(shuffled) else 1
        fields = _fields_at(collection.fields, chosen)
        space = FeatureSpace.fit(read, fields, fewest)

        def convert(block: Documents, span: slice) -> Documents:
            return space.rows(block, _fields_at(collection.fields, span))

        rows = collection.transformed(convert if space.converts else None)
        if latent:
            space = space.with_latent(space.rows(sample, fields))
        return cls(
            space,
            rows,
            None if asked is None else space.matrix(space.rows(asked)),
            documents,
            sample.width,
            (request, latent),
        )


def _sampled(collection: Collection, documents: Integers, examples: Integers) -> Integers:
    """The first of each that fit, in rising order. At least one row."""
    sizes = _sizes(collection)
    parts = []
    for rows, share in ((documents, 1), (examples, 0.5)):
        rows = rows[: int(share * _SAMPLE_ROWS)]
        parts.append(rows[: 1 + np.searchsorted(sizes[rows].cumsum(), share * _SAMPLE_BYTES)])
    chosen = np.sort(np.concatenate(parts))
    return chosen if len(chosen) else np.zeros(1, np.int32)


def _sizes(collection: Collection) -> Integers:
    def of(block: Documents, _: object = None) -> Integers:
        if block.sparse is not None:
            return 8 * block.sparse.row_lengths
        rows = block.rows
        return rows.lengths if isinstance(rows, Strings) else np.full(len(rows), 4 * block.width)

    return np.concatenate([*collection.map(of), of(collection.examples)])


def _fields_at(fields: Fields, rows: Integers | slice) -> Fields:
    """Examples may have no fields, and come last."""

    def at(column: Strings) -> Strings:
        if isinstance(rows, slice):
            wanted = rows.stop - rows.start
            part = column.slice(min(rows.start, len(column)), min(rows.stop, len(column)))
        else:
            wanted, part = len(rows), column.take(rows[rows < len(column)])
        return Strings(part.utf8, np.pad(part.lengths, (0, wanted - len(part))))

    return Fields(**{name: at(column) for name, column in vars(fields).items() if column})


def _search_terms(request: str, sample: Strings) -> str:
    """Without what follows NOT, and with the sample's words in place of "terminat*"."""
    request = _EXCLUDED.sub(" ", request)
    stems = sorted(set(_WILDCARD.findall(request.lower())))[:_MOST_WILDCARDS]
    if not stems:
        return request
    words = set(re.findall(r"\w+", " ".join(sample).lower()))
    return " ".join([request, *sorted(word for word in words if word.startswith(tuple(stems)))])
