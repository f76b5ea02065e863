"""Starting from a model that was made elsewhere, such as on a study's last wave."""

from dataclasses import replace
from typing import Any

import numpy as np

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.models import ModelCard
from reviewrank_service.models.learners.coding.blend import Blend, WaveScorer, gap, in_frame
from reviewrank_service.models.model import Model, Scorer
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.rounds.coding.frame import JudgedFrame
from reviewrank_service.rounds.coding.learning import Learnt
from reviewrank_service.rounds.inputs import RoundInputs

# A model keeps this many waves before its own, so that it does not grow without end.
_EARLIER_WAVES = 3
# What a model is taken to rest on if its card does not say, and how unsure its weight is.
_ASSUMED_EXAMPLES, _WEIGHT_SPREAD = 1000, 0.3


def as_it_is(earlier: ServedModel, inputs: RoundInputs, frame: JudgedFrame) -> Learnt:
    """The earlier model's posteriors in today's frame, for a round that learns nothing."""
    posteriors = in_frame(_scored(earlier, inputs), frame.successors_of(earlier.card.labels))
    return Learnt(Model(earlier.card, earlier.scorer), posteriors, np.zeros(0, np.int64))


def with_earlier(
    learnt: Learnt,
    earlier: ServedModel,
    inputs: RoundInputs,
    frame: JudgedFrame,
    rows: Integers,
    labels: Integers,
) -> Learnt:
    """Blend in the earlier model as far as it does well on these judged answers."""
    successors, card = frame.successors_of(earlier.card.labels), learnt.model.card
    difference = gap(learnt.posteriors, _scored(earlier, inputs), successors)
    # Until the judgments show otherwise, each model counts for the examples that it has seen.
    before = max(earlier.card.examples, default=_ASSUMED_EXAMPLES) or 1
    source = difference[rows], before / (before + max(card.examples)), _WEIGHT_SPREAD
    blend = Blend.fit(learnt.posteriors[rows], [source], labels)
    posteriors = blend.posteriors(learnt.posteriors, [difference], card.exclusive)
    kept, kind = _latest(earlier.scorer, _EARLIER_WAVES), earlier.card.input or "text"
    scorer = WaveScorer(learnt.model.scorer, kept, kind, successors, blend, card.exclusive)
    inherited = card_in_frame(earlier.card, frame)
    counts: dict[str, Any] = {
        name: tuple(np.add(getattr(card, name), getattr(inherited, name) or 0).tolist())
        for name in ("examples", "positives")
    }
    if earlier.encoder:
        counts |= {"encoder": earlier.card.encoder, "encoder_sha256": earlier.card.encoder_sha256}
    return replace(learnt, model=Model(replace(card, **counts), scorer), posteriors=posteriors)


def card_in_frame(card: ModelCard, frame: JudgedFrame) -> ModelCard:
    """What another model's card says that still holds in today's frame."""
    if card.labels == frame.names:
        return card
    successors = frame.successors_of(card.labels)

    def mapped(counts: tuple[int, ...]) -> tuple[int, ...]:
        return (
            tuple((np.array(counts)[:, None] * successors).max(axis=0).tolist()) if counts else ()
        )

    evidence = card.coding_evidence
    return replace(
        card,
        labels=frame.names,
        training_priors=(),
        examples=mapped(card.examples),
        positives=mapped(card.positives),
        prior_evidence=None,
        coding_evidence=evidence and type(evidence)(repeat_errors=evidence.repeat_errors),
    )


def _scored(earlier: ServedModel, inputs: RoundInputs) -> Floats:
    name = "posteriors", earlier.card.sha256
    return inputs.collection.prepared(name, lambda: inputs.scored_by(earlier).posteriors)


def _latest(scorer: Scorer, waves: int) -> Scorer:
    if not isinstance(scorer, WaveScorer):
        return scorer
    return replace(scorer, earlier=_latest(scorer.earlier, waves - 1)) if waves > 1 else scorer.own
