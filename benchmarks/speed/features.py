"""Every other feature through the Python client, small and large."""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.speed.servers import reviewrank_server
from benchmarks.speed.timing import Row, duration, median, once, rate
from benchmarks.speed.workloads import EXAMPLES, coding_set, jittered, repeated, review_set, scaled
from reviewrank import Budget, InspectionJob, ReviewJob, Rules, SampleDesign, SampleReview, Scores

SMALL, LARGE = 1000, scaled(1_000_000)


def measure(scratch):
    texts, labels = review_set("reuters21578")
    answers, codes = coding_set("nhs_fft", 60)
    with reviewrank_server("--encoder", "minilm") as (client, _):
        model = client.train(texts[:EXAMPLES], labels[:EXAMPLES], task="review")
        matter = client.score(texts, model)
        survey = client.score(answers, client.train(answers[:700], codes[:700]))
        small, large = (_decisions(client, matter, survey, rows) for rows in (SMALL, LARGE))
        for work, call in large.items():
            against = f"1,000: {duration(median(small[work]))}"
            yield Row(f"{work}, 1,000,000 rows", duration(once(call)), against)

        long = [" ".join(texts[start : start + 36]) for start in range(0, scaled(10_000), 2)]
        seconds = median(partial(client.score, long, model))
        yield Row("Scoring documents of 30 KB", rate(len(long), seconds))
        yield from _learning(client, texts, labels, answers, codes)


def _decisions(client, matter, survey, rows):
    random = np.random.default_rng(0)
    matter, survey = (Scores(jittered(s.posteriors, rows), s.card) for s in (matter, survey))
    copies = replace(matter, fingerprints=random.integers(2, 2 * rows, rows))
    families, budget = random.integers(0, rows // 3, rows), Budget(money=0.05 * rows)
    rules = Rules(random.random(rows) < 0.01, True, 0.97)
    design = SampleDesign(client.plan_review(matter).plan.provisional, size=600, seed=1)
    sampled = client.draw_sample(design).rows
    found = SampleReview(design.strata, sampled, responsive=matter.posteriors[sampled, 0] > 0.5)
    plan = partial(partial, client.plan_review)
    return {
        "Priors": partial(client.estimate_priors, matter),
        "Review plan": plan(matter),
        "With families and duplicates": plan(copies, ReviewJob(families=families)),
        "With a budget": plan(matter, ReviewJob(budget=budget)),
        "With the budget curve": plan(matter, ReviewJob(budget_curve=True)),
        "With three rules, each costed": plan(matter, ReviewJob(rules=rules)),
        "With families, duplicates, a budget and three rules": plan(
            copies, ReviewJob(families=families, budget=budget, rules=rules)
        ),
        "Drawing a sample": partial(client.draw_sample, design),
        "Evaluating it": partial(client.evaluate_sample, found),
        "Ranking 60 codes, with weights and a target": partial(
            client.rank_inspection, survey, InspectionJob(target=0.8, weights=random.random(rows))
        ),
    }


def _learning(client, texts, labels, answers, codes):
    for task, documents, truth in (("review", texts, labels), ("coding", answers, codes)):
        small, large = (
            once(partial(client.train, repeated(documents, n), repeated(truth, n), task=task))
            for n in map(scaled, (10_000, 100_000))
        )
        against = f"10,000: {duration(small)}"
        yield Row(f"Training for {task} on 100,000 examples", duration(large), against)

    def learning_round(rows):
        collection, truth = repeated(texts[EXAMPLES:], rows), repeated(labels[EXAMPLES:], rows)
        review = client.start_review(texts[:EXAMPLES], *labels[:EXAMPLES].T, collection)
        batch = review.next_batch()
        review.record(batch, truth[batch.rows, int(batch.question == "privileged")])
        return duration(once(review.next_batch))

    against = f"10,000: {learning_round(10_000)}"
    yield Row("A round of learning on 1,000,000 texts", learning_round(LARGE), against)

    start = partial(
        client.start_coding, answers[:700], codes[:700], answers[700 : 700 + scaled(2000)]
    )
    first, again = (duration(once(partial(start, encoder="minilm"))) for _ in range(2))
    yield Row("Training and scoring 2,700 answers with the encoder", first, f"again: {again}")
