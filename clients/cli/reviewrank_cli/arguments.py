"""What the user asked for, as the options of `review`, `code` and `simulate` gather it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import click


@dataclass(frozen=True)
class Classifier:
    """What the model starts from, and how it learns."""

    examples: tuple[Path, ...] = ()
    # A model file, or the name of one that the server has loaded.
    model: Path | str | None = None
    reviewed: tuple[Path, ...] = ()
    learn: bool = True
    training: Literal["best", "paper"] = "best"
    adjust: Literal["auto", "emq", "none"] = "auto"
    seed: int = 0
    # For `rerun` of format 1: the model whose posteriors, as they are, made the result.
    trained_model: Path | str | None = None

    def __post_init__(self) -> None:
        if self.examples and self.model:
            raise click.UsageError("give --examples or --model, not both")


@dataclass(frozen=True)
class Brief:
    """What the review is for, and what has gone before."""

    request: str
    privilege: bool
    prove_recall: float | None
    attorneys: tuple[Path, ...]
    privilege_term: tuple[str, ...]
    spread_privilege: bool
    released: tuple[Path, ...]
    previous: Path | None


@dataclass(frozen=True)
class Policy:
    # A cost file, or a preset's name.
    costs: Path | str
    method: Literal["look_ahead", "minecore"]
    budget: float | None
    max_reviews: int | None
    minimum_recall: float | None
    review_produced: bool
    responsiveness_first: bool
    responsiveness_reviewer: tuple[float, float]
    privilege_reviewer: tuple[float, float]


@dataclass(frozen=True)
class ReviewFiles:
    out: Path
    queue: Path | None
    queue_size: int | None
    overlay: Path | None
    privilege_log: Path | None
    findings: Path | None
    report: Path | None
    proof: Path | None
    matter_name: str
    currency: str


@dataclass(frozen=True)
class Study:
    frame: tuple[Path, ...]
    by: tuple[str, ...]
    overlap: float
    single_code: bool | None
    weight_column: str | None
    unweighted: bool
    average: Literal["macro", "micro"]
    beta: float
    target: float | None
    method: Literal["best", "static", "dynamic", "probabilistic"]


@dataclass(frozen=True)
class CodingFiles:
    out: Path
    binary: bool
    mentions: bool
    themes: Path | None
    agreement: Path | None
    disagreements: Path | None
    title: tuple[str, ...]
    frequencies: Path | None
    work_lists: Path | None
    coders: int
    list_size: int
    report: Path | None

    def themes_path(self, drafted: bool) -> Path | None:
        """A drafted frame is always written."""
        return self.themes or (
            self.out.with_name(f"{self.out.name}.draft.csv") if drafted else None
        )

    def work_list_paths(self) -> list[Path]:
        path = self.work_lists
        if path is None:
            return []
        numbered = [path.with_stem(f"{path.stem}-coder{n + 1}") for n in range(self.coders)]
        return numbered if self.coders > 1 else [path]


@dataclass(frozen=True)
class Setup:
    out: Path | None
    report: Path | None
    job: Literal["review", "coding"] | None
    train_size: int | None
    replay_size: int | None
    seed: int
    request: str
    privilege: bool
    frame: Path | None
    # A cost file, or a preset's name.
    costs: Path | str
    average: Literal["macro", "micro"]
    beta: float
