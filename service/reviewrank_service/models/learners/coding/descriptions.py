"""What a frame says of its codes: one more example of each, and phrases to look for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.coding_round import Code
from reviewrank.values.documents import Documents, Strings
from reviewrank_service.models.learners.coding.features import Features, FeatureSpace, with_values
from reviewrank_service.models.learners.linear import Linear
from reviewrank_service.models.model import Encoder
from reviewrank_service.models.stored import stored

_PHRASE_END = re.compile(r"[,;:/()?.\n]| - |\bor\b")
_WORD = re.compile(r"[^\W\d_]{2}")
_MOST_PHRASES_OF_A_DESCRIPTION = 30
_CELLS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class Descriptions:
    """Texts and phrases, each with the column of its code, in the frame's order."""

    texts: tuple[str, ...] = ()
    text_codes: tuple[int, ...] = ()
    phrases: tuple[str, ...] = ()
    phrase_codes: tuple[int, ...] = ()

    @classmethod
    def of(cls, codes: Sequence[Code]) -> Self:
        texts, phrases = [], []
        for column, code in enumerate(codes):
            # A name such as "101" means nothing, but "Pepsi" and "end_call" do.
            name = code.name if _WORD.search(code.name) else ""
            description = (code.description.strip() or name).replace("_", " ")
            parts = _PHRASE_END.split(description)[:_MOST_PHRASES_OF_A_DESCRIPTION]
            texts += [(text, column) for text in _distinct([description, *code.synonyms])]
            phrases += [(text, column) for text in _distinct([name, *parts, *code.synonyms])]
        if not texts:
            return cls()
        return cls(*zip(*texts, strict=True), *zip(*(phrases or texts), strict=True))


@stored("description reader")
@dataclass(frozen=True, eq=False)
class DescriptionReader:
    # Phrases by terms, as compressed sparse rows: each term's part of its phrase.
    offsets: NDArray[np.int32]
    terms: NDArray[np.int32]
    parts: NDArray[np.float32]
    width: int
    # For each phrase, in rising order.
    codes: NDArray[np.int32]
    # With an encoder: from an answer's centred vector to its likeness to each code.
    directions: Linear | None = None

    def __post_init__(self) -> None:
        self._phrases.check_format()
        if (
            self.codes.shape != (len(self.offsets) - 1,)
            or (np.diff(self.codes, prepend=0) < 0).any()
        ):
            raise ValueError("each phrase needs a code, in rising order")

    @cached_property
    def _phrases(self) -> Any:
        from scipy.sparse import csr_matrix

        shape = len(self.offsets) - 1, self.width
        return csr_matrix((self.parts, self.terms, self.offsets), shape, copy=True)

    def read(self, features: Features, space: FeatureSpace, codes: int) -> list[Floats]:
        """Answers by codes: how much of a code's best phrase is there; with vectors, a cosine."""
        if features.terms is None:
            raise ValueError("descriptions need text")
        matrix, by_term = features.terms.matrix, self._phrases.T.tocsr()
        present = with_values(matrix, np.ones_like(matrix.data))
        coverage = np.zeros((matrix.shape[0], codes), np.float32)
        described, starts = np.unique(self.codes, return_index=True)
        step = max(1, _CELLS_AT_ONCE // len(self.codes))
        for start in range(0, len(coverage), step):
            found = (present[start : start + step] @ by_term).toarray()
            coverage[start : start + step, described] = np.maximum.reduceat(found, starts, axis=1)
        matches: list[Floats] = [coverage**2]
        if self.directions and space.vectors and features.vectors is not None:
            centred = _unit(features.vectors - space.vectors.centre)
            matches.append(self.directions.scores(Documents(dense=centred)))
        return matches


@dataclass(frozen=True, eq=False)
class DescribedFrame:
    """A frame's descriptions in one feature space."""

    examples: Features
    # For each example, a column of the frame.
    codes: Integers
    reader: DescriptionReader

    @classmethod
    def of(cls, descriptions: Descriptions, space: FeatureSpace, encoder: Encoder | None) -> Self:
        assert space.terms
        examples = space.features(Documents(texts=Strings.of(descriptions.texts)), encoder)
        assert examples.terms
        codes = np.array(descriptions.text_codes)
        phrases = space.terms.rows(Documents(texts=Strings.of(descriptions.phrases))).matrix

        # A term that many codes' descriptions have tells little between them.
        texts, described = examples.terms.matrix.tocoo(), len(set(descriptions.text_codes))
        pairs = np.unique(codes[texts.row] * texts.shape[1] + texts.col)
        having = np.bincount(pairs % texts.shape[1], minlength=texts.shape[1]).clip(1)
        rarity = np.log((described + 1) / having) / np.log(described + 1)
        owners = np.repeat(np.arange(phrases.shape[0]), np.diff(phrases.indptr))
        squares = np.square(phrases.data, dtype=float)
        telling = squares * rarity[phrases.indices] ** 2
        # A phrase made of such terms alone can never be found in full.
        totals = np.maximum(np.bincount(owners, telling), 0.05 * np.bincount(owners, squares))
        reader = DescriptionReader(
            phrases.indptr.astype(np.int32),
            phrases.indices.astype(np.int32),
            (telling / totals[owners]).astype(np.float32),
            phrases.shape[1],
            np.array(descriptions.phrase_codes, np.int32),
        )
        return cls(examples, codes, reader)

    def reader_for(self, columns: Integers) -> DescriptionReader:
        """For a model of only these columns of the frame, which include every described one."""
        reader, directions = self.reader, None
        if (vectors := self.examples.vectors) is not None:
            sums = np.zeros((len(columns), vectors.shape[1]), np.float32)
            np.add.at(sums, np.searchsorted(columns, self.codes), vectors - vectors.mean(axis=0))
            directions = Linear(_unit(sums).T, np.zeros(len(columns), np.float32))
        codes = np.searchsorted(columns, reader.codes).astype(np.int32)
        return replace(reader, codes=codes, directions=directions)


def _distinct(texts: Sequence[str]) -> list[str]:
    return list({text.strip().lower(): text.strip() for text in texts if text.strip()}.values())


def _unit(vectors: Floats) -> NDArray[np.float32]:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / lengths.clip(1e-6), np.float32)
