"""What a round works on, beside its request."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from reviewrank.values.arrays import Floats
from reviewrank.values.models import Scores, TrainedModel
from reviewrank.values.rounds import NO_OPINION, Opinions
from reviewrank_service.errors import InvalidInput
from reviewrank_service.limits import Limits
from reviewrank_service.models.model import Encoder, Model
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.models.storage.file import read_model, write_model
from reviewrank_service.rounds.collection import Collection


@dataclass(frozen=True, eq=False)
class RoundInputs:
    # With the caller's own `scores`, it has a size and fields but no documents.
    collection: Collection
    scores: Scores | None
    # A model from elsewhere.
    model: ServedModel | None
    encoders: Mapping[str, Encoder]
    limits: Limits

    def scored_by(self, model: ServedModel) -> Scores:
        parts = self.collection.map(lambda block, _: model.score(block, "collection.documents"))
        return Scores(
            np.concatenate([part.posteriors for part in parts]),
            model.card,
            np.concatenate([part.fingerprints for part in parts]),
        )


def model_file(model: Model) -> TrainedModel:
    content = write_model(model)
    return TrainedModel(content, read_model(content).card)


def checked_opinions(opinions: Opinions, documents: int, labels: tuple[str, ...]) -> Floats:
    """Documents by the opinions' columns, NaN where there is none."""
    width, values = len(opinions.sources), opinions.values
    if len(opinions.labels) != width:
        cause = f"there are {len(opinions.labels)} for {width} sources"
        raise InvalidInput("opinions.labels", cause)
    if unknown := set(opinions.labels) - set(labels):
        raise InvalidInput("opinions.labels", f"{min(unknown)[:100]!r} is not one of the labels")
    if values.size != documents * width or values.shape[1:] not in ((), (width,)):
        raise InvalidInput("opinions.values", f"needs {width} for each of {documents:,} documents")
    values = values.reshape(documents, width)
    if (wrong := ((values < 0) | (values > 1)) & (values != NO_OPINION)).any():
        cause = f"row {np.argwhere(wrong)[0, 0]} is neither from 0 to 1 nor -1 for none"
        raise InvalidInput("opinions.values", cause)
    return np.where(values == NO_OPINION, np.nan, values)
