"""What the user asked of `simulate`. Nothing slow is imported here, so that help is quick."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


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
