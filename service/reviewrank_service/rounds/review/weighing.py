"""The terms and fields that weigh most in a document's scores, whatever the model.

A term's weight is how far the log odds fall when it is taken out. That takes a scoring for each
term, so only those that score highest or lowest on their own are tried.
"""

import re
from dataclasses import replace

import numpy as np
from scipy.special import logit

from reviewrank.values.arrays import Floats
from reviewrank.values.documents import Documents, SparseRows, Strings
from reviewrank.values.findings import TermWeight
from reviewrank.values.models import REVIEW_LABELS
from reviewrank.values.rounds import Fields
from reviewrank_service.models.features.rows import in_form
from reviewrank_service.rounds.review.planned import Rescore

# For each label, in each direction.
_TRIED, _SHOWN = 15, 6
# Past this much of a long text, no more is read.
_MOST_CHARACTERS = 100_000
_MOST_FEATURES = 1 << 12
_WORD = re.compile(r"([^\W_]+)")
_PERSON = re.compile(r'((?:"[^"]{0,200}"|[^;,"])+)')
_WHOLE = re.compile(r"(.+)")
_SPLITTERS = {"senders": _PERSON, "recipients": _PERSON, "file_types": _WHOLE}


def heaviest_terms(
    rescore: Rescore, document: Documents, fields: dict[str, str], labels: int
) -> tuple[TermWeight, ...]:
    """`document` has one row, and `fields` its values by name. Of the first `labels` labels."""
    if document.texts is None:
        terms, weights = _of_features(rescore, document)
    else:
        terms, weights = _of_words(rescore, {"text": document.texts[0], **fields})
    return tuple(
        TermWeight(label, *terms[place], float(column[place]))
        for label, column in zip(REVIEW_LABELS[:labels], weights.T, strict=False)
        for place in sorted(_extremes(column[:, None], _SHOWN), key=lambda at: -abs(column[at]))
        if abs(column[place]) > 1e-4
    )


def _of_words(rescore: Rescore, parts: dict[str, str]) -> tuple[list[tuple[str, str]], Floats]:
    # Odd places hold the terms.
    pieces = {
        name: _SPLITTERS.get(name, _WORD).split(text[:_MOST_CHARACTERS].lower())
        for name, text in parts.items()
    }
    terms = list(
        dict.fromkeys(
            (name, term.strip()) for name, split in pieces.items() for term in split[1::2]
        )
    )

    def log_odds(variants: list[dict[str, str]]) -> Floats:
        columns = {
            name: Strings.of(variant.get(name, "") for variant in variants) for name in parts
        }
        return _log_odds(rescore(Documents(texts=columns.pop("text")), Fields(**columns)))

    def without(field: str, term: str) -> dict[str, str]:
        return whole | {field: "".join(piece for piece in pieces[field] if piece.strip() != term)}

    whole = {name: "".join(split) for name, split in pieces.items()}
    alone = log_odds([{}, *({field: term} for field, term in terms)])
    terms = [terms[place] for place in _extremes(alone[1:] - alone[0], _TRIED)]
    scores = log_odds([whole, *(without(*term) for term in terms)])
    return terms, scores[0] - scores[1:]


def _of_features(rescore: Rescore, document: Documents) -> tuple[list[tuple[str, str]], Floats]:
    row = in_form(document, "sparse").sparse
    assert row is not None

    def log_odds(variants: SparseRows) -> Floats:
        parts = Documents(sparse=variants).chunks(1 << 22, 64)
        return _log_odds(
            np.vstack([rescore(in_form(part, document.kind), Fields()) for part in parts])
        )

    entries = np.argsort(-abs(row.values), kind="stable")[:_MOST_FEATURES]
    lengths = np.append(0, np.ones(len(entries), int))
    alone = log_odds(SparseRows(row.width, lengths, row.columns[entries], row.values[entries]))
    entries = entries[_extremes(alone[1:] - alone[0], _TRIED)]
    values = np.tile(row.values, (len(entries) + 1, 1))
    values[np.arange(1, len(values)), entries] = 0
    lengths, columns = row.row_lengths.repeat(len(values)), np.tile(row.columns, len(values))
    scores = log_odds(replace(row, row_lengths=lengths, columns=columns, values=values.ravel()))
    return [("feature", str(column)) for column in row.columns[entries]], scores[0] - scores[1:]


def _log_odds(posteriors: Floats) -> Floats:
    odds: Floats = logit(posteriors.astype(float).clip(1e-12, 1 - 1e-12))
    return odds


def _extremes(weights: Floats, count: int) -> list[int]:
    """The rows that are among the `count` highest or lowest of any column."""
    order = np.argsort(weights, axis=0, kind="stable")
    return sorted({*order[:count].ravel().tolist(), *order[-count:].ravel().tolist()})
