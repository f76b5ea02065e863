"""Synthetic matters in text, and a reviewer who never errs."""

import numpy as np

FILLER = np.array([f"w{number}" for number in range(400)])
TOPICS = {
    "pump": ["pump", "seal", "leak", "gasket", "valve", "terminated", "termination"],
    "brake": ["brake", "rotor", "caliper", "squeal", "pedal", "disc"],
    "legal": ["counsel", "advice", "lawsuit", "attorney"],
}


def matter(size, seed=0, **shares):
    """Texts, and for each topic the texts that are about it."""
    random = np.random.default_rng(seed)
    about = {topic: random.random(size) < share for topic, share in shares.items()}
    texts = []
    for row in range(size):
        words = list(random.choice(FILLER, 60))
        for topic, flags in about.items():
            words += list(
                random.choice(TOPICS[topic], 5 if flags[row] else random.binomial(1, 0.1))
            )
        texts.append(" ".join(random.permutation(words)))
    return texts, *about.values()


def play(review, responsive, privileged=None, each_round=lambda result: None):
    """Answer every batch. Returns the reviews made, and the documents that go out."""
    reviews = 0
    while (batch := review.next_batch()) is not None:
        each_round(review.result())
        truth = responsive if batch.question == "responsive" else privileged
        review.record(batch, truth[batch.rows])
        reviews += len(batch.rows)
    return reviews, np.isin(review.classes(), ("produce", "log"))
