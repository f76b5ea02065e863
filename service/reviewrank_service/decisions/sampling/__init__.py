"""Validation by a random sample. No model enters, so this checks the model's own estimates."""

from reviewrank_service.decisions.sampling.drawing import draw_sample
from reviewrank_service.decisions.sampling.evidence import evaluate_sample

__all__ = ["draw_sample", "evaluate_sample"]
