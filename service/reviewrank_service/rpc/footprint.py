"""Upper estimates, in bytes, of what each step makes, from the shapes of what it is given.

The factors are measured: `python -m benchmarks.memory` sets each estimate beside its peak.
"""

from dataclasses import replace

from reviewrank.values.analysis import Jobs
from reviewrank.values.coding_round import CodingRoundRequest
from reviewrank.values.models import ModelCard, Scores
from reviewrank.values.review import Budget, ReviewJob
from reviewrank.values.review_round import ReviewRoundRequest
from reviewrank.values.rounds import Judgments
from reviewrank.values.sampling import SampleDesign, SampleReview
from reviewrank.values.training import TrainingJob
from reviewrank_service.models.learners.coding.ridge import MOST_EXACT_EXAMPLES
from reviewrank_service.parallel import cores
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.inputs import RoundInputs
from reviewrank_service.rounds.review.features import ReviewFeatures
from reviewrank_service.rpc.sizes import Shape, size_of

_MB = 1 << 20
# A row's vector, and its similarity to each landmark.
_VECTOR_BYTES = 20_000
_DENSE_BLOCK_CELLS = 1 << 22
_FULL_WIDTH = 1 << 20


def of_scoring(card: ModelCard, documents: Shape) -> int:
    rows, cells = documents.rows, documents.rows * len(card.labels)
    total = 200 * rows + 8 * cells + 120 * min(cells, cores() << 18)
    if documents.kind == "text":
        # Parts of words come from the start of each text, and a review reads few of them.
        parts = 0 if card.task == "review" else 100 * min(documents.nbytes, rows << 16)
        total += 24 * documents.nbytes + parts
    else:
        total += 8 * documents.nbytes + 12 * min(rows * card.width, _DENSE_BLOCK_CELLS)
    if card.task != "review" and (card.encoder or card.input == "dense"):
        total += _VECTOR_BYTES * min(rows, cores() << 13)
    return total


def of_decisions(scores: Scores, jobs: Jobs, plan: bool | None, inspect: bool) -> int:
    rows, size = len(scores.posteriors), scores.posteriors.nbytes
    if plan is None:
        plan = jobs.review is not None or scores.posteriors.size == 2 * rows
    total = 2 * size + 7 * scores.posteriors.size + 100 * rows * inspect
    return total + (_of_plan(jobs.review or ReviewJob(), rows) if plan else 0)


def of_sampling(job: SampleDesign | SampleReview) -> int:
    return 50 * len(job.strata) + 4 * size_of(job)


def of_training(job: TrainingJob) -> int:
    examples = Shape.of(job.examples)
    labels = job.answers.size // max(examples.rows, 1) or 1
    if job.method == "paper":
        return _of_paper(examples, labels)
    if job.task == "review":
        return _of_review_learner(examples)
    return _of_coding_learner(examples, examples, labels, bool(job.encoder))


def of_review_round(request: ReviewRoundRequest, inputs: RoundInputs, documents: Shape) -> int:
    collection, options, text = inputs.collection, request.options, documents.kind == "text"
    total = _of_round(request.judgments, inputs, documents) + 16 * size_of(request.opinions)
    total += _of_plan(request.job, collection.rows) + 250 * collection.rows
    if text and not collection.has_prepared("relations"):
        total += documents.nbytes + 100 * documents.rows
    if request.brief.screen.attorneys or request.brief.screen.terms:
        total += 64 * _MB + 4 * size_of(collection.fields)
    quoted = request.brief.passages + len(getattr(request, "rows", ()))
    total += 8 * documents.with_rows(min(quoted, documents.rows)).nbytes
    if documents.kind is None or inputs.scores:
        return total
    # Unjudged documents teach too, and others are compared with the examples.
    judged = _judged(request.judgments, collection, documents, more=min(documents.rows, 2000))
    learning = _of_paper(judged, 2) if options.training == "paper" else 0
    learning = max(learning, _of_review_learner(judged) + 4000 * judged.rows)
    if collection.has_prepared(ReviewFeatures.name_for(request.brief.request, options.learn)):
        return total + learning
    sample = documents.at_most(12_000, 24 * _MB)
    terms = _term_bytes(documents) + 4 * size_of(collection.fields) if collection.held else 0
    return total + terms + max(learning, _of_review_learner(sample) + 2000 * sample.rows)


def of_coding_round(request: CodingRoundRequest, inputs: RoundInputs, answers: Shape) -> int:
    collection, judgments, study = inputs.collection, request.judgments, request.study
    given = inputs.scores or inputs.model
    labels = max(
        len(request.brief.codes),
        judgments.values.size // max(len(judgments.rows), 1),
        len(given.card.labels) if given else 0,
        inputs.scores.posteriors.size // collection.size if inputs.scores else study.themes or 10,
    )
    names = labels + len(request.job.frame.nets)
    total = _of_round(judgments, inputs, answers) + 16 * size_of(request.opinions)
    total += 300 * collection.rows + 24 * collection.rows * names
    total += 120 * min(collection.rows * labels, cores() << 18)
    if study.questions is not None or study.groupings:
        total += 300 * names * (1 + sum(len(each.groups) for each in study.groupings)) ** 2
    if study.themes or study.typical_answers or not (request.brief.codes or len(judgments.rows)):
        total += 96 * _MB + 30 * answers.at_most(max(20_000, 200 * labels), 1 << 60).nbytes
    if answers.kind is None or inputs.scores:
        return total
    judged = _judged(judgments, collection, answers, more=0)
    if request.options.training == "paper":
        return total + _of_paper(judged, labels)
    vectors = bool(request.options.encoder or (inputs.model and inputs.model.encoder))
    sample = answers.at_most(20_000, 4 * _MB if answers.kind == "text" else 32 * _MB)
    # Features are kept, and joined, only up to a bound.
    features = _coding_feature_bytes(answers, vectors)
    kept = 2 * min(128 * _MB, features) if features < 384 * _MB and collection.held else 0
    if vectors or answers.kind == "dense":
        total += _VECTOR_BYTES * min(answers.rows, cores() << 12)
    return total + kept + _of_coding_learner(judged, sample, labels, vectors)


def _of_round(judgments: Judgments, inputs: RoundInputs, documents: Shape) -> int:
    total = 100 * len(judgments.rows) + 24 * judgments.values.size
    if not inputs.collection.held:
        # Blocks that have been read, and wait for a core.
        total += 3 * min(documents.nbytes, 32 * _MB)
    if inputs.model:
        total += cores() * of_scoring(inputs.model.card, documents.at_most(1 << 16, _MB))
    return total


def _of_plan(job: ReviewJob, rows: int) -> int:
    related = job.families is not None or job.duplicates is not None
    limited = job.budget != Budget() or job.rules.minimum_recall is not None or job.budget_curve
    return rows * (100 + 100 * related + 120 * limited)


def _judged(judgments: Judgments, collection: Collection, documents: Shape, more: int) -> Shape:
    examples = Shape.of(collection.examples)
    rows = min(documents.rows, max(len(judgments.rows) - examples.rows, 0) + more)
    own = documents.with_rows(rows)
    return replace(own, rows=rows + examples.rows, nbytes=own.nbytes + examples.nbytes)


def _term_bytes(documents: Shape) -> int:
    """Of the review learner's rows. It reads parts of words in short texts."""
    if documents.kind != "text":
        return documents.nbytes if documents.width > _FULL_WIDTH else 0
    return documents.nbytes * (10 if documents.nbytes < 400 * documents.rows else 2)


def _of_review_learner(examples: Shape) -> int:
    if examples.kind == "text":
        terms = _term_bytes(examples)
        return 5 * terms + 400 * min(terms // 8, 1 << 18) + 600 * examples.rows
    used = min(examples.width, examples.nbytes // 4)
    total = 7 * examples.nbytes + 400 * used + 600 * examples.rows
    return total + 64 * min(examples.width, _FULL_WIDTH)


def _coding_feature_bytes(answers: Shape, vectors: bool) -> int:
    return answers.nbytes * (60 if answers.kind == "text" else 1) + 2000 * answers.rows * vectors


def _weights(sample: Shape, labels: int, most_terms: int) -> int:
    if sample.kind == "text":
        return labels * min(most_terms, 5 * sample.nbytes)
    return labels * min(sample.width, max(sample.nbytes // 8, (1 << 21) // labels))


def _of_coding_learner(examples: Shape, sample: Shape, labels: int, vectors: bool) -> int:
    """`sample` gives the vocabulary."""
    rows, held_out = examples.rows, min(examples.rows, 4000)
    total = 36 * rows**2 * (rows <= MOST_EXACT_EXAMPLES) + (120 * held_out + 20 * rows) * labels
    read = max(examples, sample, key=lambda shape: shape.nbytes)
    if examples.kind == "text":
        # Plenty of text is read by whole words, which are fewer.
        total += (60 if read.nbytes < 16 * _MB else 20) * read.nbytes
        # Held-out answers are read again by their clauses.
        total += 80 * examples.with_rows(held_out).nbytes * (read.nbytes < 16 * _MB)
    else:
        total += 8 * read.nbytes
    if examples.kind != "dense":
        weights = _weights(sample, labels, max(2_500_000 // labels, 20_000))
        total += 14 * weights + 300 * (weights // labels)
    if vectors or examples.kind == "dense":
        landmarks = min(rows, 1500)
        total += 12 * min(rows * landmarks, 60_000_000) + 24 * landmarks**2
        total += 10_000 * read.rows * vectors + 24 * landmarks * (examples.width + labels)
    return total


def _of_paper(examples: Shape, labels: int) -> int:
    weights = _weights(examples, labels, min(1 << 18, examples.nbytes // 8 + 1))
    solver = 2400 * (weights // labels) + 600 * examples.rows
    return 12 * examples.nbytes + solver + 28 * weights + 48 * examples.rows * labels
