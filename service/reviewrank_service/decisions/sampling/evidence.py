"""What a reviewed sample shows, of a review or of coding."""

from dataclasses import replace

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Integers
from reviewrank.values.review import LOG, PENDING, PRODUCE, WITHHOLD
from reviewrank.values.sampling import Estimate, SampleEvidence, SampleReview
from reviewrank_service.decisions.columns import check_column
from reviewrank_service.decisions.sampling.drawing import LEFT_OUT, count_strata
from reviewrank_service.decisions.sampling.intervals import (
    Stratum,
    clopper_pearson,
    exactly,
    ratio_of,
    recall_of,
    share_of,
)
from reviewrank_service.errors import InvalidInput


def evaluate_sample(review: SampleReview) -> SampleEvidence:
    if not 0 < review.confidence < 1:
        raise InvalidInput("review.confidence", f"must be between 0 and 1, not {review.confidence}")
    population = count_strata("review.strata", review.strata)
    _check_rows(review.rows, review.strata)
    sampled = np.bincount(review.strata[review.rows], minlength=len(population))
    design = SampleEvidence(review.confidence, tuple(population.tolist()), tuple(sampled.tolist()))

    assigned, correct = review.assigned_codes, review.correct_codes
    if review.responsive is not None and assigned is None and correct is None:
        return _of_review(review, review.responsive, design)
    if review.responsive is None and assigned is not None and correct is not None:
        return _of_coding(assigned, correct, design)
    raise InvalidInput(
        "review.responsive", "set either this, or both assigned_codes and correct_codes"
    )


def _check_rows(rows: Integers, strata: Integers) -> None:
    check_column("review.rows", rows, len(rows), 0, len(strata) - 1)
    if not len(rows):
        raise InvalidInput("review.rows", "the sample is empty")
    ordered = np.sort(rows)
    for faulty, cause in (
        (ordered[1:][ordered[1:] == ordered[:-1]], "is in the sample twice"),
        (rows[strata[rows] == LEFT_OUT], "is in no stratum"),
    ):
        if len(faulty):
            raise InvalidInput("review.rows", f"row {faulty[0]} {cause}")


def _of_review(
    review: SampleReview, responsive: Integers, design: SampleEvidence
) -> SampleEvidence:
    """The strata are decisions. A responsive document that is still pending is not yet found."""
    check_column("review.strata", review.strata, len(review.strata), LEFT_OUT, PENDING)
    check_column("review.responsive", responsive, len(review.rows), NO, YES)
    decisions = review.strata[review.rows]

    def strata(positive: Flags, *chosen: int) -> list[Stratum] | None:
        """Those that hold documents, or None if one of them was not sampled."""
        present = [
            Stratum(population, sampled, int(np.count_nonzero(positive[decisions == decision])))
            for decision, (population, sampled) in enumerate(
                zip(design.population, design.sampled, strict=True)
            )
            if population and decision in chosen
        ]
        return present if all(stratum.sampled for stratum in present) else None

    def share(positive: Flags | None, *chosen: int) -> Estimate | None:
        counted = None if positive is None else strata(positive, *chosen)
        return share_of(counted, design.confidence) if counted else None

    yes = responsive == YES
    known, found_documents = review.found_responsive, sum(design.population[:WITHHOLD])
    if known is not None and (known < 0 or 0 < found_documents < known):
        cause = f"is {known:,}, but {found_documents:,} documents were produced or logged"
        raise InvalidInput("review.found_responsive", cause)
    found = strata(yes, PRODUCE, LOG) if known is None else int(known)
    missed = strata(yes, WITHHOLD, PENDING)
    recall = (
        None if found is None or missed is None else recall_of(found, missed, design.confidence)
    )
    return replace(
        design,
        recall=recall,
        precision=share(yes, PRODUCE, LOG),
        elusion=share(yes, WITHHOLD),
        richness=share(yes, PRODUCE, LOG, WITHHOLD, PENDING),
        leaked_privilege=share(_privileged(review, yes & (decisions == PRODUCE)), PRODUCE),
    )


def _privileged(review: SampleReview, needed: Flags) -> Flags | None:
    """Reviewers may leave privilege open on a document that is not responsive."""
    if review.privileged is None:
        return None
    check_column("review.privileged", review.privileged, len(review.rows), UNKNOWN, YES)
    unanswered = review.privileged == UNKNOWN
    if unanswered.all():
        return None
    if len(gaps := review.rows[unanswered & needed]):
        cause = f"row {gaps[0]} was produced and is responsive, but has no answer"
        raise InvalidInput("review.privileged", cause)
    privileged: Flags = review.privileged == YES
    return privileged


def _of_coding(assigned: Flags, correct: Flags, design: SampleEvidence) -> SampleEvidence:
    if np.count_nonzero(design.population) > 1:
        raise InvalidInput("review.strata", "an audit of coding takes one stratum")
    answers, population, confidence = sum(design.sampled), sum(design.population), design.confidence
    for name, table in (("assigned_codes", assigned), ("correct_codes", correct)):
        if len(table) != answers:
            raise InvalidInput(f"review.{name}", f"has {len(table):,} rows for {answers:,} answers")
    assigned, correct = assigned.reshape(answers, -1), correct.reshape(answers, -1)
    if assigned.shape != correct.shape:
        cause = f"has {correct.shape[1]} codes, but assigned_codes has {assigned.shape[1]}"
        raise InvalidInput("review.correct_codes", cause)
    both, either = assigned & correct, assigned | correct

    def final(estimate: Estimate) -> Estimate:
        return exactly(estimate.value) if answers == population else estimate

    def ratio(whole: Flags) -> Estimate | None:
        if not whole.any():
            return None
        return final(ratio_of(both.sum(axis=1), whole.sum(axis=1), confidence))

    matches = int(np.count_nonzero((assigned == correct).all(axis=1)))
    overlap = ratio(either)
    counts = zip(both.sum(axis=0).tolist(), either.sum(axis=0).tolist(), strict=True)
    return replace(
        design,
        precision=ratio(assigned),
        recall=ratio(correct),
        exact_match=final(clopper_pearson(matches, answers, confidence)),
        f1=overlap and _f1(overlap),
        code_f1=tuple(_f1(final(clopper_pearson(k, n, confidence))) for k, n in counts),
    )


def _f1(overlap: Estimate) -> Estimate:
    """F1 rises with TP / (TP + FP + FN), which unlike F1 is a plain share."""
    shares = overlap.value, overlap.lower, overlap.upper
    return Estimate(*(2 * share / (1 + share) for share in shares))
