"""What training takes."""

from dataclasses import dataclass
from typing import Literal

from reviewrank.values.arrays import Flags, Integers
from reviewrank.values.documents import Documents
from reviewrank.values.models import Task


@dataclass(frozen=True, eq=False)
class TrainingJob:
    """Labelled examples, and what is known of how they were chosen."""

    examples: Documents
    # Examples by labels: YES, NO or UNKNOWN.
    answers: Integers
    task: Task = "coding"
    # A review has the two REVIEW_LABELS. Codes without names are numbered from 0.
    labels: tuple[str, ...] = ()
    # Examples that a ranking picked from the collection. The others are a random sample.
    picked: Flags | None = None
    # Exactly one code an answer. Unset: whether that holds for the examples.
    exclusive: bool | None = None
    encoder: str = ""
    # "paper": a linear SVM for each label, calibrated alone. It is MINECORE's classifier, and for
    # coding our stand-in for that of Berardi, Esuli and Sebastiani.
    method: Literal["best", "paper"] = "best"
