"""The client of release 0.1.0, taken from git, against this server."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import reviewrank
from reviewrank import (
    Budget,
    Client,
    Costs,
    InspectionJob,
    ReviewJob,
    ReviewRankError,
    Rules,
    SampleDesign,
    SampleReview,
)
from tests.synthetic import collection

ROOT = Path(__file__).parents[3]
RELEASE = "9bc784e"


def single_calls(client):
    examples, labels = collection("text", 300)
    documents, truth = collection("text", 400, seed=1)
    model = client.train(examples, labels, task="review")
    analysis = client.analyze(documents, model, costs=Costs.preset("cs2"))
    job = ReviewJob(
        families=np.arange(400) // 2, budget=Budget(reviews=90), rules=Rules(None, True)
    )
    sample = client.draw_sample(SampleDesign(analysis.plan.provisional, size=50, seed=1))
    found = SampleReview(analysis.plan.provisional, sample.rows, truth[sample.rows, 0])
    client.evaluate_sample(found)
    coder = client.train(*collection("sparse", 200, labels=3), labels=("a", "b", "c"))
    with client.scorer(coder) as scorer:
        *_, scores = (scorer.score(collection("sparse", 50, 3, seed)[0]) for seed in (1, 2))
    with pytest.raises(ReviewRankError) as refusal:
        client.plan_review(np.array([[0.5, 1.5]]))
    return {
        "model": model.card.sha256,
        "models": len(client.list_models().models),
        "posteriors": analysis.scores.posteriors.tolist(),
        "priors": client.estimate_priors(analysis.scores).estimate.tolist(),
        "queue": client.plan_review(analysis.scores, job).plan.queue.tolist(),
        "sample": sample.rows.tolist(),
        "ranking": client.rank_inspection(scores, InspectionJob()).inspection.ranking.tolist(),
        "refused": refusal.value.field,
    }


def workflows(client):
    """The share of the classes, and of the codes, that each workflow gets right."""
    examples, labels = collection("text", 200)
    documents, truth = collection("text", 300, seed=1)
    review = client.start_review(examples, *labels.T, documents, costs=Costs.preset("cs1"))
    asked = 0
    while (batch := review.next_batch()) is not None:
        review.record(batch, truth[batch.rows, int(batch.question == "privileged")])
        asked += len(batch.rows)
    right = np.where(truth[:, 0], np.where(truth[:, 1], "log", "produce"), "withhold")
    coding = client.start_coding(examples, labels, documents)
    before, rows = coding.codes(), coding.next_batch(50)
    coding.record(rows, truth[rows])
    return {
        "asked": asked,
        "classes": np.mean(review.classes() == right),
        "codes before": np.mean(before == truth),
        "codes": np.mean(coding.codes() == truth),
    }


def test_the_released_client_works(client, address, tmp_path):
    command = ["git", "archive", f"{RELEASE}:clients/python"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip("this copy has no history")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=tmp_path, check=True)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))}
    printed = subprocess.check_output([sys.executable, __file__, address], env=environment)
    package, calls, results = json.loads(printed)
    assert Path(package).is_relative_to(tmp_path)
    assert calls == single_calls(client)
    assert results["asked"] > 0 and results["classes"] > 0.9
    assert results["codes"] > results["codes before"] > 0.8


if __name__ == "__main__":
    with Client(sys.argv[1]) as released:
        print(json.dumps([reviewrank.__file__, single_calls(released), workflows(released)]))
