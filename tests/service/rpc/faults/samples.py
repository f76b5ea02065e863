"""Synthetic documents, and a classifier that misbehaves on request."""

import logging
import time
import warnings
from pathlib import Path

import numpy as np

_WORDS = np.array([f"word{number}" for number in range(300)])


def matter(size, seed, words=12):
    """Texts, and whether each is responsive and privileged."""
    random = np.random.default_rng(seed)
    labels = random.random((size, 2)) < (0.3, 0.2)
    hinted = labels ^ (random.random((size, 2)) < 0.1)
    texts = [
        " ".join(filler) + " merger" * responsive + " counsel" * privileged
        for filler, (responsive, privileged) in zip(
            random.choice(_WORDS, (size, words)).tolist(), hinted.tolist(), strict=True
        )
    ]
    return texts, labels


class Moody:
    """Does what a batch's first word says. With `gate`, it scores only once that file exists."""

    classes_ = np.array([0, 1])

    def __init__(self, gate=None):
        self.gate = gate

    def predict_proba(self, texts):
        while self.gate and not Path(self.gate).exists():
            time.sleep(0.02)
        order = texts[0].partition(" ")[0]
        if order == "fail":
            raise ValueError(f"cannot read {texts[0]!r}")
        if order == "grumble":
            warnings.warn(texts[0], stacklevel=1)
            logging.getLogger("library").error(texts[0])
        if order == "dawdle":
            time.sleep(0.5)
        if order == "gorge":
            np.empty(1 << 31)
        return np.full((len(texts), 2), 0.5)
