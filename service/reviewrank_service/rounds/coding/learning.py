"""From a frame and the judgments to each answer's posteriors."""

from dataclasses import dataclass, replace

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Floats, Integers
from reviewrank.values.training import TrainingJob
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.learners.coding.features import Features
from reviewrank_service.models.learners.coding.learner import fit_frame, frame_card
from reviewrank_service.models.learners.coding.settings import SETTINGS
from reviewrank_service.models.learners.training import train
from reviewrank_service.models.model import Model
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.rounds.coding.material import Material, digest
from reviewrank_service.rounds.coding.novelty import Novelty
from reviewrank_service.rounds.coding.sample import FIRST_DRAWS


@dataclass(frozen=True, eq=False)
class Learnt:
    model: Model
    # Answers by codes. Where it could be done, an answer's own judgment was held out.
    posteriors: Floats
    # The judged answers for which it could not.
    in_sample: Integers
    # For each code: the sum of p(1 - p) over the examples, held out.
    example_information: Floats | float = 0.0
    # What each answer's utility counts for in a ranking that teaches the model.
    worth: Floats | float = 1.0


def learn(material: Material, exclusive: bool, sampled: Flags) -> Learnt:
    """`sampled` marks those of the `judged` that are a random sample."""
    (rows, labels), collection = material.judged, material.inputs.collection
    taught = (rows >= collection.size) | material.learns
    rows, labels, sampled = rows[taught], labels[taught], sampled[taught]
    material.inputs.limits.check("max_examples", len(rows), "judgments.rows")
    method = _by_the_paper if material.request.options.training == "paper" else _fit
    if material.learns:
        return method(material, rows, labels, sampled, exclusive)
    name = "coding model", digest(rows, labels, sampled), exclusive, *material.settings
    return collection.prepared(name, lambda: method(material, rows, labels, sampled, exclusive))


def _fit(
    material: Material, rows: Integers, labels: Integers, sampled: Flags, exclusive: bool
) -> Learnt:
    collection, features, encoder = material.inputs.collection, material.features, material.encoder
    known, positives = (labels != UNKNOWN).sum(axis=0), (labels == YES).sum(axis=0)
    if len(rows) < FIRST_DRAWS and (lone := (positives == known) & (known > 0)).any():
        rows, labels, sampled = _with_presumed(material, rows, labels, sampled, lone)
    prepared, taught, own = features.prepared, features.take(rows), rows < collection.size
    if taught.terms:
        size = 4 * taught.terms.matrix.shape[1] * labels.shape[1]
        material.inputs.limits.check("max_model_bytes", size, "collection.documents")
    # Random examples count a hair less, only so that the collection's own are held out first.
    weights = np.where(own, 1, np.where(sampled, 0.999, SETTINGS.foreign_weight))
    fitted = fit_frame(
        prepared.space, taught, labels, exclusive, frame=prepared.frame, sample_weight=weights
    )
    novelty = None
    if taught.words is not None and known.max() >= FIRST_DRAWS:
        novelty = Novelty.of(taught.words, positives / (known + 1))

    def score(block: Features, count: int) -> tuple[Floats, Flags]:
        posteriors = fitted.scorer.read(block, count)
        if novelty is None:
            return posteriors, np.zeros(count, bool)
        return novelty.doubted(posteriors, block.words), novelty.are_strange(block.words)

    posteriors, strange = map(np.concatenate, zip(*features.map(score), strict=True))
    held_own, worth = own[fitted.rows], novelty.worth(strange) if novelty else 1.0
    posteriors[rows[fitted.rows[held_own]]] = fitted.held_out[held_own]
    variances = fitted.held_out * (1 - fitted.held_out) * (labels[fitted.rows] != UNKNOWN)
    card = replace(
        frame_card(fitted, labels, sampled, collection.fingerprints(exact=False)[rows]),
        task="coding",
        labels=material.frame.names,
        input=material.form.kind,
        width=material.form.width,
        encoder=encoder.name if encoder else "",
        encoder_sha256=encoder.sha256 if encoder else "",
        examples=tuple(known.tolist()),
        positives=tuple(positives.tolist()),
    )
    model = Model(card, features.for_documents(fitted.scorer))
    in_sample = np.setdiff1d(rows[own], rows[fitted.rows])
    return Learnt(model, posteriors, in_sample, variances[~held_own].sum(axis=0), worth)


def _with_presumed(
    material: Material, rows: Integers, labels: Integers, sampled: Flags, lone: Flags
) -> tuple[Integers, Integers, Flags]:
    """Some unjudged answers as a "no" to the `lone` codes, lest all seem to have them."""
    others = np.random.default_rng(0).integers(material.inputs.collection.size, size=FIRST_DRAWS)
    longer = np.union1d(rows, others)
    table = np.tile(np.where(lone, NO, UNKNOWN).astype(np.int8), (len(longer), 1))
    table[np.isin(longer, rows)] = labels
    return longer, table, np.isin(longer, rows[sampled])


def _by_the_paper(
    material: Material, rows: Integers, labels: Integers, sampled: Flags, exclusive: bool
) -> Learnt:
    inputs, options = material.inputs, material.request.options
    if not len(rows):
        raise InvalidInput("options.training", "the paper's learner needs examples")
    outside = rows >= inputs.collection.size
    job = TrainingJob(
        inputs.collection.take(rows),
        labels,
        labels=material.frame.names,
        picked=~sampled if sampled.any() else ~outside,
        exclusive=material.request.brief.exclusive,
        encoder=options.encoder,
        method="paper",
    )
    model = train(job, inputs.encoders, inputs.limits)
    scores = inputs.scored_by(ServedModel.tried(model, inputs.encoders, inputs.limits))
    return Learnt(model, scores.posteriors, rows[~outside])
