"""What a round believes of each answer, how firmly, and on what evidence."""

from dataclasses import dataclass, field, replace

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Floats, Integers
from reviewrank.values.coding_round import CodingRoundRequest
from reviewrank.values.models import BLANK, UNIQUE, ModelCard, Scores
from reviewrank.values.priors import PriorOptions, Priors
from reviewrank_service.decisions.analysis import checked_scores
from reviewrank_service.decisions.coding.answers import Answers
from reviewrank_service.decisions.coding.ranking import CodedAnswers
from reviewrank_service.decisions.coding.shares import (
    RANKED_INFORMATION,
    Belief,
    estimate_shares,
    shift_errors,
)
from reviewrank_service.decisions.evidence import evidence_of, with_evidence
from reviewrank_service.decisions.priors import estimate_priors
from reviewrank_service.models.learners.coding.blend import as_posteriors, in_frame, log_odds
from reviewrank_service.models.model import Model
from reviewrank_service.rounds.coding import waves, weighing
from reviewrank_service.rounds.coding.frame import JudgedFrame
from reviewrank_service.rounds.coding.learning import Learnt, learn
from reviewrank_service.rounds.coding.material import Material
from reviewrank_service.rounds.coding.sample import RandomSample
from reviewrank_service.rounds.coding.spillover import first_places
from reviewrank_service.rounds.inputs import RoundInputs
from reviewrank_service.rounds.lottery import lottery_order, mix


@dataclass(frozen=True, eq=False)
class Believed:
    scores: Scores
    priors: Priors
    coded: CodedAnswers
    belief: Belief
    # Unset with the caller's own scores.
    sample: RandomSample | None = None
    model: Model | None = None
    # Answers to rank first, for what they would teach.
    instructive: Integers = field(default_factory=lambda: np.zeros(0, np.int32))


def from_scores(request: CodingRoundRequest, inputs: RoundInputs, frame: JudgedFrame) -> Believed:
    """The caller's own posteriors, as a single call would take them."""
    assert inputs.scores
    scores = checked_scores(inputs.scores, for_review=False)
    if inputs.collection.kind:
        scores = replace(scores, fingerprints=inputs.collection.fingerprints(exact=False))
    card, posteriors = scores.card, scores.posteriors
    if not inputs.scores.card.labels and len(card.labels) == len(frame.codes):
        card = replace(card, labels=frame.names)
    successors = frame.successors_of(card.labels)
    if card.labels != frame.names:
        card, posteriors = waves.card_in_frame(card, frame), in_frame(posteriors, successors)
    if request.brief.exclusive not in (None, card.exclusive):
        card = replace(card, exclusive=not card.exclusive)
        posteriors = as_posteriors(log_odds(posteriors), card.exclusive)
    answers = _answers(request, inputs, frame, scores.fingerprints)
    if sources := weighing.opinion_sources(request.opinions, frame, inputs, wary=True):
        rows, labels = frame.standing.rows, frame.standing.values
        posteriors = weighing.weighed(posteriors, sources, rows, labels, card.exclusive)
    scores = Scores(posteriors, card, scores.fingerprints)
    priors, coded = _coded(scores, request, request.priors, answers)
    evidence = evidence_of(scores) if successors.any(axis=0).all() else "none"
    priors = with_evidence(priors, evidence)
    belief = Belief.of_priors(coded.scores, answers, priors, request.priors.confidence)
    return Believed(scores, priors, coded, belief)


def from_learning(request: CodingRoundRequest, inputs: RoundInputs, frame: JudgedFrame) -> Believed:
    """Posteriors learnt from all that there is, with claims from the random sample."""
    collection, material = inputs.collection, Material(request, inputs, frame)
    fingerprints = collection.fingerprints(exact=False)[: collection.size]
    answers, seed = _answers(request, inputs, frame, fingerprints), request.options.seed
    order = collection.prepared(("answers' lottery", seed), lambda: _lottery(fingerprints, seed))
    sample = RandomSample.of(order, answers, material.random_examples(order))
    learnt, card = _learnt(material, sample)

    # A shift of priors is measured from random examples. The collection's own judgments need none.
    options = request.priors
    if options.adjustment == "auto" and sample.evidence != "examples":
        options = replace(options, adjustment="none")
    scores = Scores(learnt.posteriors, card, fingerprints)
    priors, coded = _coded(scores, request, options, answers)
    belief = _belief(material, sample, learnt, coded)
    priors = with_evidence(
        priors, "none" if np.isnan(belief.shift_errors).any() else sample.evidence
    )
    shares = estimate_shares(belief, np.ones(collection.size), options.confidence)
    figures = {
        name: np.where(np.isnan(shares.lower), getattr(priors, name), getattr(shares, name))
        for name in ("estimate", "lower", "upper")
    }
    believed = Believed(scores, replace(priors, **figures), coded, belief, sample, learnt.model)
    if material.learns and request.job.method == request.options.training == "best":
        coded = replace(coded, utilities=coded.utilities * np.float32(learnt.worth))
        instructive = first_places(coded, material.features, material.judged[0])
        return replace(believed, coded=coded, instructive=instructive)
    return believed


def _learnt(material: Material, sample: RandomSample) -> tuple[Learnt, ModelCard]:
    """With every source weighed in, and the card of the posteriors that result."""
    request, inputs, frame = material.request, material.inputs, material.frame
    rows, earlier, trusts_examples = material.judged[0], inputs.model, bool(sample.examples.any())
    exclusive = material.is_exclusive(sample.drawn)
    if earlier and not material.learns:
        learnt = waves.as_it_is(earlier, inputs, frame)
    else:
        random_examples = (rows >= inputs.collection.size) & trusts_examples
        learnt = learn(material, exclusive, sample.holds(rows) | random_examples)
    judged = _held_out(material, learnt)
    if earlier and material.learns:
        learnt = waves.with_earlier(learnt, earlier, inputs, frame, *judged)
    card, posteriors = waves.card_in_frame(learnt.model.card, frame), learnt.posteriors
    if request.options.training == "best":
        card = replace(card, exclusive=exclusive)

    # What was calibrated on other answers alone is calibrated again on these.
    sources = weighing.opinion_sources(request.opinions, frame, inputs, trusts_examples)
    if sources or not (material.learns or trusts_examples):
        posteriors = weighing.weighed(posteriors, sources, *judged, card.exclusive)
    if (questions := request.study.questions) is not None and questions.any():
        questions = questions[: inputs.collection.size]
        posteriors = weighing.by_question(posteriors, questions, *judged, card.exclusive)
    return replace(learnt, posteriors=posteriors), card


def _held_out(material: Material, learnt: Learnt) -> tuple[Integers, Integers]:
    """The judged answers whose posteriors have not seen their own labels, and those labels."""
    rows, labels = material.judged
    kept = (rows < material.inputs.collection.size) & ~np.isin(rows, learnt.in_sample)
    return rows[kept], labels[kept]


def _belief(
    material: Material, sample: RandomSample, learnt: Learnt, coded: CodedAnswers
) -> Belief:
    (rows, labels), trusts_examples = _held_out(material, learnt), sample.examples.any()
    posteriors, worth = learnt.posteriors[rows], np.where(sample.holds(rows), 1, RANKED_INFORMATION)
    information = worth @ (posteriors * (1 - posteriors) * (labels >= NO))
    information += learnt.example_information if trusts_examples else 0
    # The paper's learner holds nothing out, so the lottery cannot put its posteriors right.
    is_checked = trusts_examples or len(rows) > 0 or not coded.answers.copies.any()
    return Belief(
        coded.scores.posteriors,
        coded.answers,
        coded.scores.card.exclusive,
        np.where(sample.proven & is_checked, shift_errors(information), np.nan),
        (labels == YES).sum(axis=0) + sample.example_positives,
        sample.drawn,
        sample.examples,
        sample.example_positives,
    )


def _lottery(fingerprints: Integers, seed: int) -> Integers:
    order = lottery_order(fingerprints, seed)
    return np.asarray(order[fingerprints[order] != BLANK])


def _answers(
    request: CodingRoundRequest,
    inputs: RoundInputs,
    frame: JudgedFrame,
    identities: Integers | None,
) -> Answers:
    """The same words are the same answer only to the same question."""
    size, standing, questions = inputs.collection.size, frame.standing, request.study.questions
    if identities is not None and questions is not None:
        apart = (mix(identities, questions[:size]) >> np.uint64(2)).astype(np.int64) + UNIQUE + 1
        identities = np.where(identities > UNIQUE, apart, identities)
    own, grouped = standing.rows < size, request.job.method == "best"
    return Answers.judged(size, identities, standing.rows[own], standing.values[own], grouped)


def _coded(
    scores: Scores, request: CodingRoundRequest, options: PriorOptions, answers: Answers
) -> tuple[Priors, CodedAnswers]:
    known = None
    if len(answers.settled_rows) or len(answers.partial_rows):
        known = np.full(scores.posteriors.shape, UNKNOWN, np.int8)
        known[answers.settled_rows] = answers.settled_codes
        known[answers.partial_rows] = np.maximum(answers.partial_verdicts, UNKNOWN)
    priors = estimate_priors(scores, options, known=known)
    adjusted: Floats | None = priors.adjusted_posteriors
    moved = scores if adjusted is None else replace(scores, posteriors=adjusted)
    return priors, CodedAnswers.of(moved, request.job, answers)
