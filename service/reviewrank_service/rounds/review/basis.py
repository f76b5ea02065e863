"""What a round may rest on: its judged rows, and which of them are a random sample."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import xxhash

from reviewrank.values.arrays import UNDECIDED, UNKNOWN, YES, Flags, Integers
from reviewrank.values.models import BLANK, UNIQUE, Scores
from reviewrank.values.review_round import ReviewRoundRequest
from reviewrank.values.rounds import Judgments
from reviewrank_service.decisions.review.copies import shared_answers
from reviewrank_service.errors import InvalidInput
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.lottery import lottery_order
from reviewrank_service.rounds.review.features import ReviewFeatures
from reviewrank_service.rounds.review.learning import Judged, judged_rows
from reviewrank_service.rounds.review.matter import PreparedMatter
from reviewrank_service.rounds.review.proof import Proof
from reviewrank_service.rounds.review.sample import Volume
from reviewrank_service.rounds.review.settings import SETTINGS


@dataclass(frozen=True, eq=False)
class Basis:
    # For each document, with its copies' answers: YES, NO, UNKNOWN or UNDECIDED.
    responsive: Integers
    volumes: list[Volume]
    proof: Proof | None
    judged: Judged
    # For each judged row: whether it is an example, from outside or the collection's first.
    examples: Flags
    # Whether there are examples that a test tells from a random sample.
    foreign_examples: bool

    @classmethod
    def of(
        cls,
        request: ReviewRoundRequest,
        collection: Collection,
        matter: PreparedMatter,
        features: ReviewFeatures | None,
    ) -> Self:
        size, seed = collection.size, request.options.seed
        blank = np.zeros(collection.rows, bool)
        if collection.kind:
            blank = collection.fingerprints(exact=True) == BLANK
        responsive = np.where(matter.undecided, np.int8(UNDECIDED), matter.known[:, 0])
        order = _order(collection, matter.fingerprints, seed)
        # A document without text is always read, and one left undecided gives no answer.
        skipped = blank[:size] | matter.undecided
        drawable = order[~skipped[order]] if skipped.any() else order
        volumes = Volume.all_of(drawable, request.history.volumes, responsive)
        proof = _proof(request, matter, order, responsive)

        random = np.zeros(collection.rows, bool)
        for rows in (*(volume.sample for volume in volumes), *(proof.samples if proof else ())):
            random[rows] = True
        labels = np.where(blank[:, None], np.int8(UNKNOWN), matter.judged)
        labels[:, 1] = labels[:, 1] if matter.job.privilege else UNKNOWN
        # A copy may have been read in a draw's place.
        by_copy = (responsive != UNKNOWN) & (matter.judged[:size, 0] == UNKNOWN)
        first = drawable[: SETTINGS.fewest_draws]
        first = first if by_copy[first].all() else first[~by_copy[first]]
        examples = _examples(request.judgments, labels, size, first)
        is_sample = features is not None and _are_sample(collection, features, examples)
        random[examples] |= is_sample
        judged = judged_rows(labels, size, random, is_sample * len(examples))
        foreign = not is_sample and len(examples) >= SETTINGS.fewest_examples
        flags = np.isin(judged.rows, examples)
        return cls(responsive, volumes, proof, judged, flags, foreign)

    @property
    def random_examples(self) -> int:
        return self.judged.random_examples

    @property
    def is_only_sample(self) -> bool:
        """Whether all that is judged is examples that pass for random."""
        return bool(self.random_examples and self.examples.all())

    def random_examples_in(self, volume: Volume) -> int:
        """They speak for each volume in proportion."""
        return self.random_examples * len(volume.order) // len(self.responsive)

    @property
    def found(self) -> int:
        """Judged rows that are responsive, examples included."""
        return int(np.count_nonzero(self.judged.labels[:, 0] == YES))


def _order(collection: Collection, fingerprints: Integers | None, seed: int) -> Integers:
    if fingerprints is None:
        return lottery_order(np.full(collection.size, UNIQUE), seed)
    return collection.prepared(("review lottery", seed), lambda: lottery_order(fingerprints, seed))


def _examples(judgments: Judgments, labels: Integers, size: int, draws: Integers) -> Integers:
    """The rows from outside the collection or, with none, those that were judged first.

    If those hold the lottery's first `draws`, they are a round's batches and no examples.
    """
    outside = size + np.flatnonzero(labels[size:, 0] > UNKNOWN)
    if len(outside) or not len(judgments.rows):
        return outside
    times = judgments.times
    rows = np.unique(judgments.rows if times is None else judgments.rows[times == times.min()])
    return outside if np.isin(draws, rows).all() else rows[labels[rows, 0] > UNKNOWN]


def _are_sample(collection: Collection, features: ReviewFeatures, examples: Integers) -> bool:
    if len(examples) < SETTINGS.fewest_examples:
        return False

    def test() -> bool:
        others = features.shuffled[~np.isin(features.shuffled, examples)]
        return features.resemble(np.random.default_rng(0).permutation(examples), others)

    rows = xxhash.xxh3_128_digest(examples.astype(np.int64).data)
    return collection.prepared(("examples resemble", features.name, rows), test)


def _proof(
    request: ReviewRoundRequest, matter: PreparedMatter, order: Integers, responsive: Integers
) -> Proof | None:
    if (target := request.brief.prove_recall) is None:
        return None
    if not 0 < target < 1:
        raise InvalidInput("brief.prove_recall", "must be above 0 and below 1")
    judgments, size = request.judgments, len(responsive)
    said_yes = judgments.rows[judgments.values.reshape(-1, 2)[:, 0] == YES]
    ever = responsive == YES
    if len(overturned := said_yes[(said_yes < size) & ~ever.take(said_yes, mode="clip")]):
        column = matter.judged[:size, 0].copy()
        column[overturned] = YES
        unscored = Scores(np.empty((size, 0)), fingerprints=matter.fingerprints)
        job = replace(matter.job, responsive=column)
        ever = shared_answers(unscored, job, matter.context)[0].shared == YES
    return Proof.of(target, request.options.seed, order, responsive, int(ever.sum()))
