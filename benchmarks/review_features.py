"""CPU time and peak memory of each review feature, on synthetic posteriors, in process.

python -m benchmarks.review_features [DOCUMENTS]
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from reviewrank.values.models import Scores
from reviewrank.values.review import Budget, ReviewJob, Rules
from reviewrank.values.sampling import SampleDesign
from reviewrank_service.compiled import compile_all
from reviewrank_service.decisions.review import plan_review
from reviewrank_service.decisions.sampling import draw_sample
from reviewrank_service.parallel import pool


def features(documents: int) -> dict[str, Callable[[], object]]:
    random = np.random.default_rng(0)
    scores = Scores(random.beta(0.1, 1, (documents, 2)).astype(np.float32))
    copies = replace(scores, fingerprints=random.integers(2, 2 * documents, documents))
    families = random.integers(0, documents // 3 + 1, documents)
    budget = Budget(money=0.1 * documents)
    rules = Rules(random.random(documents) < 0.01, True, 0.97)
    plan = partial(partial, plan_review)
    return {
        "default": plan(scores, ReviewJob()),
        "MINECORE": plan(scores, ReviewJob(method="minecore")),
        "duplicates": plan(copies, ReviewJob()),
        "families of about 3": plan(scores, ReviewJob(families=families)),
        "one family of all": plan(scores, ReviewJob(families=np.zeros(documents, np.int8))),
        "budget": plan(scores, ReviewJob(budget=budget)),
        "budget curve": plan(scores, ReviewJob(budget_curve=True)),
        "three rules, each costed": plan(scores, ReviewJob(rules=rules)),
        "budget, families, duplicates": plan(copies, ReviewJob(families=families, budget=budget)),
        "the same with three rules": plan(
            copies, ReviewJob(families=families, budget=budget, rules=rules)
        ),
        "drawing a sample": partial(draw_sample, SampleDesign((families % 3).astype(np.int8))),
    }


def main(documents: int = 1_000_000) -> None:
    compile_all()
    pool()
    print("| Feature | CPU seconds | Peak bytes a document |\n|---|---|---|")
    for name, run in features(documents).items():
        tracemalloc.start()
        start = time.process_time()
        run()
        seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| {name} | {seconds:.2f} | {peak / documents:.0f} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
