"""A mixed load on three replicas on loopback, with bad requests, reloads and restarts.

python -m benchmarks.soak [MINUTES]

One replica runs throughout, and its memory is watched. The other two are stopped in turn, by
SIGTERM or SIGKILL, and started again. The data is synthetic. Exits 1 on a wrong answer, a lost
call, an unclean stop or growing memory.
"""

import dataclasses
import itertools
import json
import random
import signal
import statistics
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

import grpc
import numpy as np
import psutil

from reviewrank import Budget, Client, ReviewJob, ReviewRankError, SampleDesign
from tests.service.rpc.faults.samples import matter
from tests.service.rpc.faults.servers import (
    PATIENCE,
    ServerProcess,
    Stream,
    call,
    collection,
    eventually,
    publish,
)

CALLERS = 4
JOBS_A_SECOND = 20
RESTART_EVERY_SECONDS = 30
# The last fifth of the run against the second, since the first is warm-up.
MOST_GROWTH = 1.05

# How often a job comes up, and the job.
Job = tuple[int, Callable[[Client], object]]


def jobs(steady: Client, raw: grpc.Channel, http: str) -> dict[str, Job]:
    examples, labels = matter(400, seed=1)
    texts, truth = matter(10_000, seed=2, words=40)
    carried = steady.train(*matter(400, seed=3), task="review")
    posteriors = np.random.default_rng(0).beta(0.2, 1, (100_000, 2))
    budget = ReviewJob(families=np.arange(len(posteriors)) // 3, budget=Budget(reviews=5000))
    design = SampleDesign(np.arange(100_000) % 3, seed=1)

    def refused(job: Callable[[Client], object]) -> Callable[[Client], object]:
        def refusal(client: Client) -> object:
            try:
                job(client)
            except ReviewRankError as error:
                return error.code, error.field
            raise AssertionError("a bad request was answered")

        return refusal

    def abandon(timeout: float | None) -> object:
        stream = Stream(raw, "Analyze", timeout).send(collection(texts[:200], "matter"))
        if timeout is None:
            time.sleep(0.02)
            stream.call.cancel()
        return stream.call.code()

    def review(client: Client) -> object:
        """Three rounds. The later ones name a cached collection, which a restart may have lost."""
        work = client.start_review(examples, *labels.T, texts[:2000])
        for _ in range(2):
            batch = work.next_batch()
            work.record(batch, truth[batch.rows, int(batch.question == "privileged")])
        return work.result().plan

    def coding(client: Client) -> object:
        work = client.start_coding(examples, labels, texts[:500])
        rows = work.next_batch(50)
        work.record(rows, truth[rows])
        return work.codes()

    def over_http(_: Client) -> object:
        scores = {"posteriors": {"values": posteriors[:500].ravel().tolist(), "width": 2}}
        body = json.dumps({"collection": {"scores": scores}})
        with closing(HTTPConnection(http)) as link:
            link.request("POST", "/v1/PlanReview", body, {"Content-Type": "application/json"})
            return json.load(link.getresponse())["plan"]

    return {
        "review 2,000, three rounds": (1, review),
        "code 500, two rounds": (1, coding),
        "plan 500 over HTTP": (4, over_http),
        "score 1 text": (40, lambda c: c.score(texts[:1], "matter")),
        "score 200, model carried": (20, lambda c: c.score(texts[:200], carried)),
        "analyse 10,000, spread": (3, lambda c: c.analyze(texts, "matter")),
        "analyse 10,000, one stream": (2, lambda _: steady.analyze(texts, "matter")),
        "plan 100,000 on a budget": (2, lambda c: c.plan_review(posteriors, budget)),
        "rank 5,000": (5, lambda c: c.rank_inspection(posteriors[:5000])),
        "train on 400": (2, lambda c: c.train(examples, labels, task="review")),
        "draw a sample": (4, lambda c: c.draw_sample(design)),
        "bad: NaN": (5, refused(lambda c: c.plan_review([[0.5, np.nan]]))),
        "bad: unknown model": (4, refused(lambda c: c.score(texts[:9], "absent"))),
        "bad: corrupt model": (4, refused(lambda c: c.score(texts[:9], carried.content[:-1]))),
        "bad: not a message": (3, lambda _: call(raw, "Analyze", b"\xff" * 999).code()),
        "cancelled": (3, lambda _: abandon(None)),
        "expired": (3, lambda _: abandon(0.05)),
    }


def same(ours: object, theirs: object) -> bool:
    if isinstance(ours, np.ndarray | float):
        # A figure that rests on no evidence is NaN.
        return np.array_equal(ours, theirs, equal_nan=True)
    if dataclasses.is_dataclass(ours):
        return all(map(same, vars(ours).values(), vars(theirs).values()))
    return ours == theirs


class Load:
    """Compares every answer with the one that a single server gave before the load began."""

    def __init__(self, jobs: dict[str, Job], steady: Client, replicas: Client) -> None:
        self._jobs, self._client = jobs, replicas
        self._expected = {name: job(steady) for name, (_, job) in jobs.items()}
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.faults: list[str] = []
        self.over = threading.Event()

    def run(self, seed: int) -> None:
        draws, weights = random.Random(seed), [weight for weight, _ in self._jobs.values()]
        while not self.over.wait(draws.expovariate(JOBS_A_SECOND / CALLERS)):
            (name,) = draws.choices(list(self._jobs), weights)
            start = time.perf_counter()
            try:
                if not same(self._jobs[name][1](self._client), self._expected[name]):
                    self.faults.append(f"wrong answer: {name}")
            except Exception as error:
                self.faults.append(f"lost call: {name}: {error}")
            self.seconds[name].append(time.perf_counter() - start)


def disturb(load: Load, servers: list[ServerProcess], folder: Path) -> Counter[str]:
    """Restart the replicas in turn, and change a model file, breaking it every other time."""
    stops: Counter[str] = Counter()
    content = (folder / "matter.model").read_bytes()
    ways = itertools.product((signal.SIGTERM, signal.SIGKILL), range(len(servers)))
    for way, place in itertools.cycle(ways):
        publish(folder / "matter.model", content[:-1] if place else content)
        if load.over.wait(RESTART_EVERY_SECONDS):
            break
        publish(folder / "matter.model", content)
        with servers[place] as old:
            old.process.send_signal(way)
            if (status := old.process.wait(PATIENCE)) and way == signal.SIGTERM:
                load.faults.append(f"exit status {status} after SIGTERM")
        servers[place] = ServerProcess(models=folder, listen=old.address, reload_seconds=2).ready()
        stops[way.name] += 1
    return stops


def soak(minutes: float, stack: ExitStack) -> list[str]:
    folder = Path(stack.enter_context(TemporaryDirectory()))
    watched = ServerProcess(models=folder, reload_seconds=2, http_listen="127.0.0.1:0")
    others = [ServerProcess(models=folder, reload_seconds=2) for _ in range(2)]
    stack.callback(lambda: [server.kill() for server in (watched, *others)])
    steady = stack.enter_context(Client(watched.ready().address))
    publish(folder / "matter.model", steady.train(*matter(400, seed=0), task="review").content)
    for server in (watched, *others):
        eventually(lambda server=server: server.ready().metric("models_loaded"))
    replicas = stack.enter_context(Client([server.address for server in (watched, *others)]))
    raw = stack.enter_context(grpc.insecure_channel(watched.address))
    load = Load(jobs(steady, raw, watched.http_address), steady, replicas)

    process, megabytes = psutil.Process(watched.process.pid), []
    with ThreadPoolExecutor(CALLERS + 1) as pool:
        callers = [pool.submit(load.run, seed) for seed in range(CALLERS)]
        stops = pool.submit(disturb, load, others, folder)
        try:
            for _ in range(round(60 * minutes)):
                time.sleep(1)
                megabytes.append(process.memory_info().rss / 1e6)
        finally:
            load.over.set()
    for caller in callers:
        caller.result()

    print("| Job | Runs | Median ms | 99th percentile ms |\n|---|---|---|---|")
    for name, seconds in sorted(load.seconds.items()):
        median, slow = 1000 * np.quantile(seconds, (0.5, 0.99))
        print(f"| {name} | {len(seconds):,} | {median:.0f} | {slow:.0f} |")
    print(f"{sum(map(len, load.seconds.values())):,} jobs; restarts: {dict(stops.result())}")
    fifths = [statistics.median(part) for part in np.array_split(megabytes, 5)]
    print("Median MB in each fifth:", *(f"{fifth:.0f}" for fifth in fifths), end="; ")
    print(f"highest {max(megabytes):.0f}")
    if fifths[-1] > MOST_GROWTH * fifths[1]:
        load.faults.append("memory grows")
    if watched.log(status="INTERNAL"):
        load.faults.append("internal errors in the log")
    return load.faults


if __name__ == "__main__":
    with ExitStack() as cleanup:
        faults = soak(float(sys.argv[1]) if len(sys.argv) > 1 else 10, cleanup)
    print(f"Faults: {dict(Counter(faults)) or 'none'}")
    sys.exit(bool(faults))
