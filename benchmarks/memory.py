"""The server's memory, on synthetic data. Linux only. Exits 1 if the budget does not hold.

python -m benchmarks.memory estimates [WORD]    each call alone: its peak and its reservation
python -m benchmarks.memory crowd [MiB]         many large calls at once, within one budget
"""

import resource
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import psutil
import scipy.sparse

from reviewrank import Budget, Client, ReviewJob, ReviewRankError, Rules, SampleDesign
from tests.service.rpc.faults.servers import ServerProcess, eventually

MB = 1 << 20


def draw() -> np.random.Generator:
    return np.random.default_rng(0)


@cache
def texts(count: int, words: int) -> list[str]:
    """Zipf's law over a vocabulary without end, as in real text."""
    numbers = draw().zipf(1.2, (count, words)) * 2654435761 % 26**6
    letters = np.stack([numbers // 26**place % 26 + 97 for place in range(7)], axis=2)
    letters[..., 6] = 32
    return [row.tobytes().decode() for row in letters.astype(np.uint8)]


def labels(rows: int, width: int = 2) -> np.ndarray:
    return draw().random((rows, width)) < max(0.02, 0.6 / width)


def posteriors(rows: int, width: int) -> np.ndarray:
    return draw().random((rows, width), np.float32) ** 20


def sparse(rows: int, width: int, entries: int) -> scipy.sparse.csr_matrix:
    columns, offsets = draw().integers(width, size=rows * entries), np.arange(rows + 1) * entries
    return scipy.sparse.csr_matrix((np.ones(len(columns), "f4"), columns, offsets), (rows, width))


def dense(rows: int, width: int) -> np.ndarray:
    return draw().random((rows, width), np.float32)


def train(documents, width: int = 2, **options) -> Callable[[Client], object]:
    def call(client: Client) -> object:
        rows = documents()
        count = len(rows) if isinstance(rows, list) else rows.shape[0]
        return client.train(rows, labels(count, width), **options)

    return call


def review(documents, examples: int = 1000, **options) -> Callable[[Client], object]:
    def call(client: Client) -> object:
        rows = documents()
        given = (rows[:examples], *labels(examples).T) if examples else ()
        return client.start_review(*given, documents=rows[examples:], **options).next_batch()

    return call


def coding(documents, codes: int, examples: int = 1000) -> Callable[[Client], object]:
    def call(client: Client) -> object:
        rows = documents()
        return client.start_coding(
            rows[:examples], labels(examples, codes), rows[examples:]
        ).codes()

    return call


def score(examples: Callable[[Client], object], documents) -> Callable[[Client], object]:
    trained = cache(examples)
    return lambda client: client.score(documents(), trained(client))


def constrained(rows: int) -> ReviewJob:
    return ReviewJob(
        families=np.arange(rows) // 3,
        budget=Budget(reviews=rows // 20),
        rules=Rules(minimum_recall=0.9),
    )


CALLS: dict[str, Callable[[Client], object]] = {
    "PlanReview, 5,000,000": lambda c: c.plan_review(posteriors(5_000_000, 2)),
    "PlanReview, 500,000 with families, a budget and a rule": lambda c: c.plan_review(
        posteriors(500_000, 2), constrained(500_000)
    ),
    "RankInspection, 250,000 by 100 codes": lambda c: c.rank_inspection(posteriors(250_000, 100)),
    "RankInspection, 3,000,000 by 2 codes": lambda c: c.rank_inspection(posteriors(3_000_000, 2)),
    "DrawSample, 5,000,000": lambda c: c.draw_sample(SampleDesign(np.arange(5_000_000) % 3)),
    "Train, then score 16,000 one-letter texts by 2,000 codes": score(
        train(lambda: texts(300, 3), 2000), lambda: ["a"] * 16_000
    ),
    "Score, one text of 20 MB": score(train(lambda: texts(300, 9), 9), lambda: texts(1, 3_000_000)),
    "Train for review, 28 MB of text": train(lambda: texts(20_000, 200), task="review"),
    "Train for review, 96 MiB of dense rows": train(lambda: dense(65_536, 384), task="review"),
    "Train for review, 32 MB of sparse rows": train(
        lambda: sparse(40_000, 500_000, 100), task="review"
    ),
    "Train for coding, 4,000 answers by 50 codes": train(lambda: texts(4000, 12), 50),
    "Train for coding, 7 MB of text by 20 codes": train(lambda: texts(10_000, 100), 20),
    "Train for coding, 10,000 dense rows by 20 codes": train(lambda: dense(10_000, 384), 20),
    "Train for coding, 2,000 answers by 2,000 codes": train(lambda: texts(2000, 12), 2000),
    "Train for coding, 100 rows, 67,000 columns, 2,000 codes": train(
        lambda: sparse(100, 80_000, 1450), 2000
    ),
    "Train as the paper does, 7 MB of text": train(lambda: texts(5000, 200), method="paper"),
    "ReviewRound, 30,000 texts of 1.4 KB": review(lambda: texts(31_000, 200)),
    "ReviewRound, 300,000 short texts": review(lambda: texts(301_000, 8)),
    "ReviewRound, 200,000 sparse rows": review(lambda: sparse(201_000, 50_000, 50)),
    "ReviewRound, 50,000 dense rows": review(lambda: dense(51_000, 384)),
    "CodingRound, 3,000 answers by 50 codes": coding(lambda: texts(4000, 12), 50),
    "CodingRound, 100,000 answers by 100 codes": coding(lambda: texts(101_000, 12), 100),
}


def resident(server: ServerProcess, figure: str = "VmRSS") -> int:
    """The kernel's own count. VmHWM is the highest that it has ever been."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return 1024 * int(status.partition(f"{figure}:")[2].split()[0])


def estimates(word: str = "") -> bool:
    print("| Call | Peak above rest, MiB | Reserved, MiB |\n|---|---|---|")
    holds = True
    for name, work in ((name, work) for name, work in CALLS.items() if word in name):
        with ServerProcess(max_memory_bytes=16 << 30, max_message_bytes=24 * MB) as server:
            rest = resident(server.ready())
            with Client(server.address) as client:
                work(client)
            eventually(lambda it=server: len(it.log(message="call")) == it.metric("calls_total"))
            peak = resident(server, "VmHWM") - rest
            most = max(call["reserved_bytes"] for call in server.log(message="call"))
            spare = (16 << 30) - server.metric("memory_capacity_bytes") - resident(server)
        print(f"| {name} | {peak // MB:,} | {most // MB:,} |", flush=True)
        holds &= peak <= most + max(spare, 0)
    return holds


def crowd(mebibytes: str = "2048", calls: dict[str, Callable[[Client], object]] = CALLS) -> bool:
    """Every call at once. RLIMIT_DATA makes an allocation past the budget fail."""
    budget = int(mebibytes) * MB

    def outcome(name: str) -> str:
        try:
            calls[name](client)
        except ReviewRankError as error:
            print(f"{name}: {error}")
            return "failed" if "--max-" not in str(error) else "refused"
        return "answered"

    with ServerProcess(max_memory_bytes=budget) as server, ThreadPoolExecutor(len(calls)) as pool:
        rest = resident(server.ready())
        # It counts each thread's stack, and other address space that is never touched.
        untouched = psutil.Process(server.process.pid).memory_info().data - rest
        cap = budget + untouched + len(calls) * resource.getrlimit(resource.RLIMIT_STACK)[0]
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
        with Client(server.address, timeout=3600) as client:
            outcomes = Counter(pool.map(outcome, calls))
        time.sleep(0.5)
        peak, gave_way = resident(server, "VmHWM"), len(server.log(reason="MEMORY_BUSY"))
        idle = resident(server) - int(server.metric("cache_bytes"))
    print(f"{len(calls)} jobs at once: {dict(outcomes)}; {gave_way} calls gave way")
    print(f"MiB: budget {budget // MB:,}, peak {peak // MB:,}, before {rest // MB:,}", end=", ")
    print(f"afterwards {idle // MB:,} beside the caches")
    return peak <= budget and not outcomes["failed"]


if __name__ == "__main__":
    sys.exit(not {"estimates": estimates, "crowd": crowd}[sys.argv[1]](*sys.argv[2:]))
