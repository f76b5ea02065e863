"""One round with each feature, as a request and as the command line's files and options."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from benchmarks.speed.workloads import coding_set, repeated, review_set
from reviewrank import (
    ExplainRequest,
    Fields,
    Grouping,
    Opinions,
    PrivilegeScreen,
    ReviewHistory,
    ReviewJob,
    StudyJob,
)
from reviewrank.values.rounds import SELECTIONS

JUDGMENTS, CODES = 300, 30
REQUEST = "the acquisition of a company"


@dataclass(frozen=True)
class Feature:
    name: str
    call: str
    request: Any
    # The command line that asks the same. It reads rows.csv, which has these further columns.
    command: list[str]
    columns: dict[str, Any] = field(default_factory=dict)
    # Its other files, each a table or a text.
    files: dict[str, Any] = field(default_factory=dict)


def ids(rows):
    return [f"d{row}" for row in rows]


def review_features(client, size):
    texts, truth = (repeated(part, size) for part in review_set("reuters21578"))
    review = client.start_review(documents=texts, request=REQUEST)
    start = review.request
    while len(review.judgments.rows) < JUDGMENTS and (batch := review.next_batch()):
        review.record(batch, truth[batch.rows, int(batch.question == "privileged")])
    judged, random = review.judgments, np.random.default_rng(0)
    said = np.array(["no", "yes", ""])[judged.values]
    done = {"id": ids(judged.rows), "round": judged.times}
    done["selection"] = np.array(SELECTIONS)[judged.selections]
    done |= {"responsive": said[:, 0], "privileged": said[:, 1]}
    line = ["review", "rows.csv", "--request", REQUEST, "--costs=cs1", "--out=out.csv"]

    def feature(name, options="", columns=None, files=None, brief=None, **parts):
        request = replace(review.request, brief=replace(start.brief, **brief or {}), **parts)
        command = [*line, "--reviewed=done.csv", *options.split()]
        files = {"done.csv": done} | (files or {})
        return Feature(name, "ReviewRound", request, command, columns or {}, files)

    yield Feature("Review: from a request alone", "ReviewRound", start, line)
    yield (plain := feature("With judgments"))
    explain = ExplainRequest(**vars(plain.request), rows=np.arange(10))
    yield replace(plain, name="Explaining ten", call="Explain", request=explain)
    yield feature("With a proof", "--prove-recall=0.8", brief={"prove_recall": 0.8})
    opinion = np.round(0.4 * truth[:, :1] + 0.6 * random.random((size, 1)), 2)
    opinions = Opinions(("llm",), ("responsive",), opinion)
    yield feature(
        "With an opinion", "--opinion-column=llm", {"llm": opinion[:, 0]}, opinions=opinions
    )
    senders, recipients = (
        [f"person{n}@firm{n % 20}.example" for n in random.integers(500, size=size)] for _ in "12"
    )
    attorneys = ("@firm0.example", *(f"Jane Roe{chr(97 + n)}" for n in range(26)))
    yield feature(
        "With fields and a screen",
        "--attorneys=attorneys.txt",
        {"from": senders, "to": recipients},
        {"attorneys.txt": "\n".join(attorneys)},
        {"screen": PrivilegeScreen(attorneys)},
        collection=replace(start.collection, fields=Fields(senders, recipients)),
    )
    findings = {"relations": True, "passages": 100}
    yield feature("With threads and passages", "--findings=f.csv --queue=q.csv", brief=findings)
    earlier = np.where(np.arange(size) < size // 2, np.where(truth[:, 0], 0, 2), -1)
    decisions = np.array(["produce", "log", "withhold"])[earlier[: size // 2]]
    yield feature(
        "With half released",
        "--released=released.csv",
        files={"released.csv": {"id": ids(range(size // 2)), "decision": decisions}},
        job=ReviewJob(released=np.where(earlier == 0, 0, -1)),
        history=ReviewHistory(decisions=earlier),
    )


def coding_features(client, size):
    texts, truth = (repeated(part, size) for part in coding_set("nhs_fft", CODES))
    names, random = np.array([f"c{code}" for code in range(CODES)]), np.random.default_rng(0)
    frame = {
        name: " ".join(texts[row].split()[:8])
        for name, row in zip(names, truth.argmax(axis=0), strict=True)
    }
    coding = client.start_coding(answers=texts, frame=frame)
    start = coding.request
    for _ in range(3):
        rows = coding.next_batch(JUDGMENTS // 3)
        coding.record(rows, truth[rows])
    judged = coding.judgments

    def joined(table):
        return [";".join(names[row > 0]) for row in table]

    done = {
        "id": ids(judged.rows),
        "codes": joined(judged.values),
        "checked": "x" * len(judged.rows),
    }
    files = {"frame.csv": {"code": list(frame), "label": list(frame.values())}, "done.csv": done}
    line = ["code", "rows.csv", "--frame=frame.csv", "--out=out.csv"]

    def feature(name, options="", columns=None, **parts):
        command = [*line, "--reviewed=done.csv", *options.split()]
        request = replace(coding.request, **parts)
        return Feature(name, "CodingRound", request, command, columns or {}, files)

    yield Feature("Coding: from a frame alone", "CodingRound", start, line, files=files)
    yield feature("With judgments")
    opinion = truth ^ (random.random(truth.shape) < 0.02)
    opinions = Opinions(("llm",) * CODES, tuple(frame), opinion.astype(np.float32))
    yield feature(
        "With an opinion", "--opinion-column=llm", {"llm": joined(opinion)}, opinions=opinions
    )
    yield feature("With themes", "--themes=themes.csv", study=StudyJob(themes=10))
    groups = random.integers(8, size=(size, 1))
    by_region = StudyJob(groupings=(Grouping("region", tuple("01234567")),), groups=groups)
    options = "--by=region --frequencies=table.csv"
    yield feature("With tables by group", options, {"region": groups[:, 0]}, study=by_region)
    two = replace(start.job, coders=2)
    yield feature(
        "With an overlap", "--coders=2 --overlap=0.1", job=two, study=StudyJob(overlap=0.1)
    )
