"""The model that a round starts from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click
import numpy as np

from reviewrank import Client, ModelCard, TrainedModel
from reviewrank.values.coding_round import CodingRoundRequest
from reviewrank.values.documents import Documents
from reviewrank.values.models import ModelSource
from reviewrank.values.review_round import ReviewRoundRequest
from reviewrank.values.rounds import Judgments, RoundCollection, RoundOptions
from reviewrank.values.study import StudyJob
from reviewrank_cli.arguments import Classifier
from reviewrank_cli.files.tables.collection import Collection
from reviewrank_cli.files.tables.numbers import with_width

Request = TypeVar("Request", ReviewRoundRequest, CodingRoundRequest)


def round_options(classifier: Classifier, **more: Any) -> RoundOptions:
    return RoundOptions(
        classifier.learn, classifier.training, classifier.seed, return_model=True, **more
    )


def started_from(
    client: Client,
    classifier: Classifier,
    model: TrainedModel | None,
    request: Request,
    parts: Sequence[Collection],
) -> Request:
    """The request with its `starting_model`, if any. `parts` are the collection's files."""
    if model is None:
        return request
    card, chunks = model.card, request.collection.documents
    for part in parts:
        _check_numbering(part, card)

    def documents() -> Iterator[Documents]:
        for chunk in chunks():
            if (chunk.kind == "text") != (card.input == "text"):
                raise parts[0].table.problem(
                    f"it has {chunk.kind} rows, and the model takes {card.input} rows"
                )
            yield with_width(chunk, card.width)

    source = ModelSource(content=model.content) if model.content else ModelSource(card.name)
    if classifier.trained_model is None:
        collection = replace(request.collection, documents=documents, model=source)
        return replace(request, collection=collection)
    # As release 0.1 decided: from these posteriors, with no part for outside examples.
    scores, said = client.score(documents(), source), request.judgments
    inside = said.rows < len(scores.posteriors)
    said = Judgments(said.rows[inside], said.values[inside], said.labels)
    if (times := request.judgments.times) is not None:
        said = replace(said, times=times[inside])
    if isinstance(request, CodingRoundRequest):
        request = replace(request, study=StudyJob(np.zeros(len(scores.posteriors), np.int32)))
    return replace(request, collection=RoundCollection(scores=scores), judgments=said)


def starting_model(client: Client, classifier: Classifier) -> TrainedModel | None:
    """A model that the server has loaded comes with no content."""
    if (model := classifier.trained_model or classifier.model) is None:
        return None
    if isinstance(model, Path):
        return _model_file(model)
    cards = {card.name: card for card in client.list_models().models}
    if model not in cards:
        loaded = f"; the server has {', '.join(cards)}" if cards else ""
        raise click.BadParameter(
            f"no file or model is called {model}{loaded}", param_hint="--model"
        )
    return TrainedModel(b"", cards[model])


def _model_file(path: Path) -> TrainedModel:
    from reviewrank_service.errors import RequestError
    from reviewrank_service.models.storage.file import read_model

    content = path.read_bytes()
    try:
        return TrainedModel(content, read_model(content).card)
    except RequestError as error:
        raise click.ClickException(f"{path}: {error.cause}") from error


def _check_numbering(collection: Collection, card: ModelCard) -> None:
    """svmlight files count features from 0 or from 1, and an imported model does not say which."""
    table, column = collection.table, collection.features_column
    if column is None or card.examples or table.reading.first_feature is not None:
        return
    cells = table.sampled(column)
    if any(":" in cell for cell in cells) and not any(cell.startswith("0:") for cell in cells):
        raise table.problem(
            "it does not show whether the model's first feature has index 0 or 1; "
            "say which with --first-feature"
        )
