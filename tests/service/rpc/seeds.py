"""A valid request of each kind, for the property tests and the fuzzer to tamper with."""

import numpy as np

from reviewrank import (
    Budget,
    CodeFrame,
    Costs,
    InspectionJob,
    ModelSource,
    Net,
    PriorOptions,
    ReviewJob,
    Rules,
    SampleDesign,
    SampleReview,
    codec,
    inputs,
)
from reviewrank.transport import message_type
from tests.synthetic import FORMS, collection


def valid_requests(client):
    rows = np.arange(8)
    review = ReviewJob(
        Costs.preset("cs1"),
        responsive=rows % 3 - 1,
        families=rows // 2,
        review_cost_factors=rows + 0.5,
        budget=Budget(money=30.0),
        rules=Rules(forced_review=rows == 0, minimum_recall=0.9),
        budget_curve=True,
    )
    inspection = InspectionJob(
        target=0.9,
        inspected_rows=rows[:1],
        inspected_codes=np.array([[True, False]]),
        frame=CodeFrame((Net("both", ("0", "1")),)),
        weights=rows + 0.5,
    )
    requests = [
        ("DrawSample", {"design": SampleDesign(strata=rows % 3, size=4, seed=1)}),
        (
            "EvaluateSample",
            {"review": SampleReview(strata=rows % 3, rows=rows, responsive=rows % 2)},
        ),
    ]
    for form in FORMS:
        documents, labels = collection(form, 8)
        examples = next(inputs.chunks(documents))
        for task, job in (("review", {"review": review}), ("coding", {"inspection": inspection})):
            model = client.train(*collection(form, 40), task=task)
            training = {
                "examples": examples,
                "answers": labels,
                "task": task,
            }
            scored = {"model": ModelSource(content=model.content), "documents": examples}
            scores = {"scores": client.score(documents, model)}
            requests += [
                ("Train", {"job": training | {"picked": rows > 5}}),
                ("Analyze", job | {"collection": scored}),
                ("Analyze", job | {"collection": scores, "priors": PriorOptions("emq")}),
            ]
    return [
        (method, codec.encode(fields, message_type(method, "Request"), packed))
        for method, fields in requests
        for packed in (False, True)
    ]
