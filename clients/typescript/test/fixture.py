"""Starts two servers, and prints how to reach them with inputs and the Python client's results.

They run until standard input closes. The second has another version of the model "matter".
"""

import dataclasses
import json
import math
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import trustme
from scipy import sparse

from reviewrank import (
    Budget,
    Client,
    CodeFrame,
    Fields,
    InspectionJob,
    Net,
    PriorOptions,
    ReviewJob,
    SampleDesign,
    SampleReview,
    StudyJob,
    Tls,
)
from reviewrank.values.documents import Strings
from tests.clients.cli.commands.helpers import answers
from tests.service.rpc.faults.samples import matter
from tests.service.rpc.faults.servers import ServerProcess, eventually, publish


def plain(value, name=""):
    if dataclasses.is_dataclass(value) and not isinstance(value, Strings):
        value = vars(value)
    if isinstance(value, dict):
        camel = {key: re.sub("_(.)", lambda match: match[1].upper(), key) for key in value}
        return {camel[key]: plain(item, key) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        values = value.astype(str if name == "fingerprints" else float).ravel().tolist()
        values = [value if value == value else "NaN" for value in values]
        return {"values": values, "width": value.shape[1] if value.ndim == 2 else 0}
    if isinstance(value, Strings):
        return list(value)
    if isinstance(value, float) and math.isnan(value):
        return "NaN"
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return value.hex() if isinstance(value, bytes) else value


def cases(client):
    """The texts, the sparse rows and the dense rows each need several chunks."""
    examples, labels = matter(300, seed=1)
    texts = [*matter(3000, seed=2, words=100)[0], "合併 merger 😀", "", None]
    model = client.train(examples, labels, task="review")
    analysis = client.analyze(texts, model)
    scores, strata = analysis.scores, analysis.plan.decisions

    random = np.random.default_rng(0)
    dense = random.integers(-8, 9, (3000, 128)) / 8
    codes = dense[:200, :3] > 0.5
    rows = sparse.csr_matrix(dense)
    coder = client.train(dense[:200], codes, labels=("a", "b", "c"))
    many = random.integers(0, 1000, (150_000, 2)) / 1000
    sample = client.draw_sample(SampleDesign(strata, size=20, seed=2**60 + 1))
    job = ReviewJob(families=np.arange(len(texts)) // 3, budget=Budget(reviews=50))
    frame = CodeFrame(nets=(Net("ab", ("a", "b")),))
    inspection = InspectionJob(average="micro", target=0.99, coders=2, frame=frame)
    inputs = {
        "examples": examples,
        "labels": labels.tolist(),
        "texts": texts,
        "dense": dense.tolist(),
        "codes": codes.tolist(),
        "sparse": {
            "width": rows.shape[1],
            "rowLengths": np.diff(rows.indptr).tolist(),
            "columns": rows.indices.tolist(),
            "values": rows.data.tolist(),
        },
        "many": many.tolist(),
    }
    opinion = labels[:, 0] * 0.6 + random.integers(0, 4, 300) / 8
    fields = Fields(senders=[f"person{row % 7}@example.com" for row in range(300)])
    review = client.start_review(
        documents=examples,
        request="merger",
        prove_recall=0.7,
        opinions={"a": opinion},
        fields=fields,
    )
    while (batch := review.next_batch()) is not None:
        review.record(batch, labels[batch.rows, int(batch.question == "privileged")], "Ann")
    survey = [row["text"] for row in answers(200, seed=1)]
    coding = client.start_coding(answers=survey, study=StudyJob(themes=3))
    first = coding.next_batch(20)
    coding.record(first, coding.codes()[first])
    inputs["survey"] = survey
    inputs |= {"opinion": opinion.astype(np.float32).tolist(), "senders": fields.senders}
    expected = {
        "round": review.result(),
        "explanations": review.explain([0, 7]),
        "drafted": coding.result(),
        "model": model,
        "analysis": analysis,
        "priors": client.estimate_priors(scores, PriorOptions("emq", 0.9)),
        "planned": client.plan_review(scores, job),
        "coder": coder,
        "ranked": client.rank_inspection(client.score(dense, coder), inspection),
        "sparse_scores": client.score(rows, coder),
        "many_planned": client.plan_review(many),
        "sample": sample,
        "evidence": client.evaluate_sample(SampleReview(strata, sample.rows, sample.rows % 2)),
    }
    return inputs, expected


def main(stack):
    folder = Path(stack.enter_context(TemporaryDirectory()))
    authority = trustme.CA()
    authority.cert_pem.write_to_path(ca := folder / "ca.pem")
    pair = authority.issue_cert("reviewrank.test").private_key_and_cert_chain_pem
    pair.write_to_path(pem := folder / "pair.pem")
    (folder / "token").write_text("sesame\n")
    security = {"tls_cert": pem, "tls_key": pem, "tls_client_ca": ca}
    servers = []
    # The second cannot hold a round's collection.
    for name, held in (("first", None), ("second", 2000)):
        (folder / name).mkdir()
        options = {"token_file": folder / "token", "max_collection_bytes": held}
        server = ServerProcess(models=folder / name, **options, **security)
        servers.append(stack.enter_context(server))

    tls = Tls(ca, pem, pem, "reviewrank.test")
    first, second = (Client(s.ready().address, token="sesame", tls=tls) for s in servers)
    with first, second:
        inputs, expected = cases(first)
        other = second.train(*matter(300, seed=3), task="review")
        publish(folder / "first/matter.model", expected["model"].content)
        publish(folder / "second/matter.model", other.content)
        eventually(lambda: all(server.metric("models_loaded") for server in servers))
        expected["models"] = first.list_models()
    reach = [{"address": server.address, "pid": server.process.pid} for server in servers]
    files = {"ca": str(ca), "pair": str(pem)}
    fixture = {"servers": reach, "files": files, "inputs": inputs, "expected": plain(expected)}
    print(json.dumps(fixture), flush=True)
    sys.stdin.read()


with ExitStack() as cleanup:
    main(cleanup)
