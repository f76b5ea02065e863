"""The default review model."""

from reviewrank.values.training import TrainingJob
from reviewrank_service.models.model import Model
from reviewrank_service.models.paper_learner import train_paper


def train_review(job: TrainingJob) -> Model:
    return train_paper(job)
