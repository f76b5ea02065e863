"""How often a proof of recall is false, in synthetic matters that are reviewed to the end.

    python -m benchmarks.proofs [--matters 1000]

In two matters of three, some responsive documents look exactly like the others, so that no model
can find them. They are about as many as the target allows, where a false proof is likeliest.
"""

import argparse

import numpy as np

from reviewrank import Client
from reviewrank_service.rpc.server import local_server


def matter(random):
    """Dense rows, which of them are responsive, the target, and whether some are hidden."""
    size, target = random.integers(300, 2000), random.choice([0.7, 0.8, 0.9])
    responsive = random.random(size) < random.uniform(0.02, 0.15)
    hides = random.random() < 2 / 3
    visible = responsive & (random.random(size) >= hides * (1 - target) * random.uniform(0.9, 2))
    rows = random.normal(size=(size, 6))
    rows[visible, 0] += random.uniform(2.5, 6)
    return rows, responsive, target, hides


def reviewed(client, number):
    rows, responsive, target, hides = matter(np.random.default_rng(number))
    review = client.start_review(documents=rows, privilege=False, prove_recall=target, seed=number)
    while (batch := review.next_batch()) is not None:
        review.record(batch, responsive[batch.rows])
    proof, found = review.result().proof, np.array(review.classes()) == "produce"
    recall = found[responsive].mean() if responsive.any() else 1.0
    read = 1 - proof.unjudged / proof.documents
    return hides, proof.passed, recall < target, recall < proof.recall_at_least - 1e-9, read


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matters", type=int, default=1000)
    with local_server() as address, Client(address) as client:
        table = np.array([reviewed(client, n) for n in range(parser.parse_args().matters)])
    print("| Matters | Count | Proved | False proofs | Below the stated bound | Read |")
    print("|---" * 6 + "|")
    hides = table[:, 0] == 1
    for name, part in (("With hidden documents", hides), ("Without", ~hides), ("All", slice(None))):
        shares = " | ".join(f"{share:.1%}" for share in table[part, 1:].mean(axis=0))
        print(f"| {name} | {len(table[part]):,} | {shares} |")


if __name__ == "__main__":
    main()
