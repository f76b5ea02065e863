"""A server's peak memory under one large call of each kind, on synthetic data. Linux only.

python -m benchmarks.memory
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from reviewrank import Client
from tests.service.rpc.faults.samples import matter
from tests.service.rpc.faults.servers import ServerProcess


def posteriors(rows: int, labels: int) -> np.ndarray:
    return np.random.default_rng(0).random((rows, labels), np.float32) ** 20


def examples() -> tuple[list[str], np.ndarray]:
    return matter(20_000, seed=0, words=315)


def analyse(client: Client) -> None:
    texts, labels = matter(2000, seed=0)
    client.analyze(texts * 1000, client.train(texts, labels, task="review"))


CALLS: dict[str, Callable[[Client], object]] = {
    "None": Client.list_models,
    "Analyze, 2,000,000 short texts": analyse,
    "PlanReview, 5,000,000 documents": lambda client: client.plan_review(posteriors(5_000_000, 2)),
    "RankInspection, 250,000 answers by 100 codes": lambda client: client.rank_inspection(
        posteriors(250_000, 100)
    ),
    "Train for review, 48 MB of text": lambda client: client.train(*examples(), task="review"),
    "Train for coding, 48 MB of text": lambda client: client.train(*examples(), task="coding"),
}

if __name__ == "__main__":
    print("| Call | Peak MB |\n|---|---|")
    for name, work in CALLS.items():
        with ServerProcess() as server, Client(server.ready().address) as client:
            work(client)
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            kibibytes = int(status.partition("VmHWM:")[2].split()[0])
            print(f"| {name} | {kibibytes * 1.024 / 1000:,.0f} |", flush=True)
