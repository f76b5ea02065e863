"""Checking a training job, and handing it to the learner for its task."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from reviewrank.values.arrays import NO, UNKNOWN, YES, Flags, Integers
from reviewrank.values.documents import Documents, SparseRows
from reviewrank.values.models import BLANK, REVIEW_LABELS
from reviewrank.values.training import TrainingJob
from reviewrank_service.cards import checked_labels
from reviewrank_service.errors import InvalidInput
from reviewrank_service.limits import Limits
from reviewrank_service.models.features.documents import checked_documents, fingerprints
from reviewrank_service.models.learners.coding.learner import is_single_code, train_coding
from reviewrank_service.models.learners.paper import train_paper
from reviewrank_service.models.learners.review.learner import train_review
from reviewrank_service.models.learners.used_columns import UsedColumns, keep_columns
from reviewrank_service.models.model import Encoder, Model, find_encoder

# With more weights than this, a sparse model keeps only the columns that training saw.
_FULL_WIDTH_WEIGHTS = 1 << 21


def train(job: TrainingJob, encoders: Mapping[str, Encoder], limits: Limits) -> Model:
    job = _checked(job, limits)
    encoder = find_encoder(encoders, job.encoder, "job.encoder")
    if (rows := job.examples.sparse) and rows.width * len(job.labels) > _FULL_WIDTH_WEIGHTS:
        model = _train_on_used_columns(job, rows, limits)
    else:
        model = _learn(job, encoder, limits)
    # Picked examples say nothing of how common a label is.
    has_sample = (job.answers[~np.asarray(job.picked)] != UNKNOWN).any()
    card = replace(
        model.card,
        training_priors=model.card.training_priors if has_sample else (),
        task=job.task,
        labels=job.labels,
        input=job.examples.kind,
        width=job.examples.width,
        encoder=encoder.name if encoder else "",
        encoder_sha256=encoder.sha256 if encoder else "",
        examples=tuple((job.answers != UNKNOWN).sum(axis=0).tolist()),
        positives=tuple((job.answers == YES).sum(axis=0).tolist()),
    )
    return Model(card, model.scorer)


def _learn(job: TrainingJob, encoder: Encoder | None, limits: Limits) -> Model:
    limits.check("max_model_bytes", 4 * job.examples.width * len(job.labels), "job.examples")
    if job.method == "paper":
        return train_paper(job)
    return train_review(job) if job.task == "review" else train_coding(job, encoder)


def _train_on_used_columns(job: TrainingJob, rows: SparseRows, limits: Limits) -> Model:
    # Column 0 is always kept, so that there is one.
    used = np.union1d(rows.columns, 0).astype(np.int32)
    model = _learn(replace(job, examples=Documents(sparse=keep_columns(rows, used))), None, limits)
    return Model(model.card, UsedColumns(used, model.scorer))


def _checked(job: TrainingJob, limits: Limits) -> TrainingJob:
    examples = checked_documents(job.examples, limits, "job.examples")
    size = len(examples)
    if not size:
        raise InvalidInput("job.examples", "there are none")
    limits.check("max_examples", size, "job.examples")
    answers = job.answers[:, None] if job.answers.ndim == 1 else job.answers
    if len(answers) != size:
        raise InvalidInput("job.answers", f"there are {len(answers):,} rows for {size:,} examples")
    limits.check_table(size, answers.shape[1], "job.answers")
    if (wrong := ~np.isin(answers, (YES, NO, UNKNOWN))).any():
        raise InvalidInput("job.answers", f"row {np.argwhere(wrong)[0, 0]} is not 1, 0 or -1")
    # A blank teaches nothing, and stays out of the priors.
    blank = fingerprints(examples, exact=job.task == "review") == BLANK
    answers = np.where(blank[:, None], UNKNOWN, answers)
    if (answers == UNKNOWN).all():
        raise InvalidInput("job.answers", "no example has both content and a known label")
    picked = np.zeros(size, bool) if job.picked is None else job.picked
    if picked.shape != (size,):
        raise InvalidInput("job.picked", f"there are {picked.size:,} values for {size:,} examples")
    if job.encoder and (job.task, job.method, examples.kind) != ("coding", "best", "text"):
        raise InvalidInput("job.encoder", 'an encoder serves only to code texts by method "best"')
    labels = job.labels
    if job.task == "review":
        labels = labels or REVIEW_LABELS
        if labels != REVIEW_LABELS or answers.shape[1] != 2:
            cause = "a review has two columns: responsive, then privileged"
            raise InvalidInput("job.answers" if labels == REVIEW_LABELS else "job.labels", cause)
    return replace(
        job,
        examples=examples,
        answers=answers.astype(np.int8),
        labels=checked_labels(labels, answers.shape[1], "job.labels"),
        picked=picked,
        exclusive=_is_exclusive(job, answers, picked),
    )


def _is_exclusive(job: TrainingJob, answers: Integers, picked: Flags) -> bool:
    if job.task == "review" or answers.shape[1] < 2:
        return False
    codes = (answers == YES).sum(axis=1)
    if job.exclusive and (codes > 1).any():
        raise InvalidInput("job.exclusive", f"row {codes.argmax()} has several codes")
    return is_single_code(answers, ~picked) if job.exclusive is None else job.exclusive
