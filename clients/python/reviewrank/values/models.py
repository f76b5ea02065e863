"""Models as callers see them: how to name one, what it says of itself, and its scores."""

from dataclasses import dataclass, field
from typing import Literal

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.documents import InputKind
from reviewrank.values.inspection import CodingEvidence
from reviewrank.values.priors import PriorEvidence

Task = Literal["review", "coding"]
REVIEW_LABELS = ("responsive", "privileged")

# The fingerprint of a document with no content, and of one that is never taken for a duplicate.
BLANK, UNIQUE = 0, 1


@dataclass(frozen=True)
class ModelSource:
    """A model in the server's folder, by name, or a model file's bytes."""

    name: str = ""
    content: bytes = field(default=b"", repr=False)
    # With a name: refuse any other version. Alone: a model that this server was sent before.
    sha256: str = ""


@dataclass(frozen=True)
class ModelCard:
    """What decisions need to know about the classifier behind some posteriors."""

    labels: tuple[str, ...] = ()
    # Exactly one label holds for each document.
    exclusive: bool = False
    # The privilege posterior is P(privileged | responsive) rather than P(privileged).
    privilege_given_responsive: bool = False
    # For each label. Without them the mean posterior stands in, and EMQ finds no drift.
    training_priors: tuple[float, ...] = ()
    # For each label: the examples in which it was known, and those in which it held.
    examples: tuple[int, ...] = ()
    positives: tuple[int, ...] = ()
    prior_evidence: PriorEvidence | None = None
    coding_evidence: CodingEvidence | None = None
    input: InputKind | None = None
    width: int = 0
    encoder: str = ""
    # Of that encoder's content. A server uses the one that matches, whatever its name there.
    encoder_sha256: str = field(default="", kw_only=True)
    name: str = ""
    sha256: str = ""
    # Unset, with posteriors of your own: a review if the labels are a review's, otherwise coding.
    task: Task | None = None


@dataclass(frozen=True, eq=False)
class Scores:
    """Calibrated posteriors, a row a document and a column a label."""

    posteriors: Floats
    card: ModelCard = ModelCard()
    # BLANK, UNIQUE, or a hash that identical texts share.
    fingerprints: Integers | None = None


@dataclass(frozen=True)
class TrainedModel:
    # The model file. The server does not keep it.
    content: bytes = field(repr=False)
    card: ModelCard


@dataclass(frozen=True)
class ModelList:
    models: tuple[ModelCard, ...] = ()
    encoders: tuple[str, ...] = ()
