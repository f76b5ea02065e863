from pathlib import Path

import pytest

from reviewrank.v1 import inspection_pb2, review_pb2, review_round_pb2
from reviewrank.values.findings import CAUSES
from reviewrank.values.inspection import ANSWER_STATUSES
from reviewrank.values.models import REVIEW_LABELS
from reviewrank.values.review import DECISIONS, REASONS, REVIEWS
from reviewrank_service.models.storage.file import read_model
from tests.synthetic import collection


@pytest.mark.parametrize(
    ("enum", "prefix", "names"),
    [
        (review_pb2.Decision, "decision", DECISIONS),
        (review_pb2.Review, "review", REVIEWS),
        (review_pb2.Reason, "reason", REASONS),
        (review_round_pb2.Cause, "cause", CAUSES),
        (inspection_pb2.AnswerStatus, "answer status", ANSWER_STATUSES),
    ],
)
def test_the_enums_name_the_numbers_that_columns_hold(enum, prefix, names):
    declared = {number: name.lower().replace("_", " ") for name, number in enum.items()}
    declared.pop(-1, None)
    assert declared == {number: f"{prefix} {name or 'none'}" for number, name in enumerate(names)}


def test_a_coding_is_no_review_whatever_its_codes_are_called(client):
    texts, labels = collection("text", 60)
    model = client.train(texts, labels, task="coding", labels=REVIEW_LABELS)
    assert model.card.task == "coding" and client.analyze(texts, model).plan is None


@pytest.mark.parametrize("task", ["review", "coding"])
def test_a_card_of_format_1_gets_its_task_on_reading(task):
    path = Path(__file__).parents[2] / "stored" / "format_1" / f"{task}_text.model"
    assert read_model(path.read_bytes()).card.task == task
