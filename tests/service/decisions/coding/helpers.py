import numpy as np

from reviewrank.values.analysis import Jobs
from reviewrank.values.inspection import InspectionJob
from reviewrank.values.models import ModelCard, Scores
from reviewrank_service.decisions.analysis import decide

TOPICS = {
    "price": ["expensive", "cost", "cheap", "prices", "overpriced"],
    "staff": ["friendly", "rude", "helpful", "nurses", "polite"],
    "waiting": ["queue", "slow", "delay", "waited", "late"],
    "food": ["meals", "tasty", "lunch", "menu", "breakfast"],
}
FILLER = ["the", "was", "very", "really", "it", "and", "a", "bit", "today", "overall"]


def inspect(posteriors, fingerprints=None, card=None, **job):
    fingerprints = None if fingerprints is None else np.array(fingerprints)
    scores = Scores(np.asarray(posteriors), card or ModelCard(), fingerprints)
    jobs = Jobs(inspection=InspectionJob(**job))
    return decide(scores, jobs, plan=False, inspect=True).inspection


def calibrated(answers, codes, seed=0):
    """Synthetic posteriors, and a truth drawn from them."""
    rng = np.random.default_rng(seed)
    log_odds = rng.normal(np.linspace(-4.5, -1.5, codes), 2.5, (answers, codes))
    posteriors = 1 / (1 + np.exp(-log_odds))
    return posteriors, rng.random(posteriors.shape) < posteriors


def f_measure(assigned, truth, average, beta=1.0):
    """Straight from the definition. With posteriors for `truth`, of the expected table."""
    axis = 0 if average == "macro" else None
    found = (1 + beta**2) * (assigned * truth).sum(axis)
    total = assigned.sum(axis) + beta**2 * truth.sum(axis)
    return np.mean(np.where(total > 0, found / np.maximum(total, 1e-12), 1))


def survey(size, seed=0, single=False, noise=0.0):
    """Synthetic answers to TOPICS, and their codes. `noise` is the share of codes flipped."""
    rng = np.random.default_rng(seed)
    codes = np.eye(4, dtype=bool)[rng.integers(4, size=size)]
    if not single:
        codes |= rng.random(codes.shape) < 0.15
    texts = []
    for row in codes:
        words = [rng.choice(words) for words, on in zip(TOPICS.values(), row, strict=True) if on]
        texts.append(" ".join(rng.permutation([*words, *rng.choice(FILLER, 4)])))
    return texts, codes ^ (rng.random(codes.shape) < noise)
