"""Synthetic mail, and a round on it with the caller's own posteriors."""

import textwrap

import numpy as np

from reviewrank.values.documents import Documents, Strings
from reviewrank.values.models import Scores
from reviewrank.values.review import ReviewJob
from reviewrank.values.review_round import ReviewBrief, ReviewRoundRequest
from reviewrank.values.rounds import Fields, Judgments, RoundCollection
from reviewrank_service.limits import Limits
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.inputs import RoundInputs
from reviewrank_service.rounds.review.round import review_round

# Surely responsive and surely not privileged: with no rule, it is produced unread.
HARMLESS = (0.999, 0.0005)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnpstvz" for vowel in "aeiou"]
WORDS = [one + other for one in SYLLABLES for other in SYLLABLES[::3]]
DISCLAIMER = (
    "This message and any attachments are confidential and may be privileged. If you are not the "
    "intended recipient, please tell the sender at once and delete all copies. We accept no "
    "liability for any damage caused by a virus in this message."
)


def prose(random, words, sentences=True):
    drawn = [WORDS[place] for place in random.integers(len(WORDS), size=words)]
    ends = random.random(words) < 0.08 * sentences
    return (
        " ".join(word + "." * int(end) for word, end in zip(drawn, ends, strict=True))
        + "." * sentences
    )


def reply(random, original, sender="Sam Poe <sam@corp.example>"):
    """In one of the ways in which mail programs quote."""
    own, wrapped = prose(random, random.integers(1, 300)), textwrap.fill(original, 60)
    header = f"From: {sender}\nSent: Monday\nTo: Al Moe\nSubject: News"
    return (
        f"{own}\n\nOn Monday, {sender} wrote:\n{textwrap.indent(wrapped, '> ')}\n",
        f"{own}\n\n-----Original Message-----\n{header}\n\n{wrapped}",
        f"{own}\n---- Forwarded by {sender} ----\n\n{original.upper()}\n",
    )[random.integers(3)]


def judgments(answers):
    """From rows to (responsive, privileged)."""
    return Judgments(np.array(list(answers), int), np.array(list(answers.values()), int))


def request_for(texts, answers=None, posteriors=None, fields=None, examples=None, **parts):
    """`parts` are those of the request."""
    scores = Scores(np.array([HARMLESS] * len(texts) if posteriors is None else posteriors))
    collection = RoundCollection(texts, examples, Fields(**(fields or {})), scores=scores)
    parts = {"brief": ReviewBrief(), "job": ReviewJob(), **parts}
    return ReviewRoundRequest(collection, judgments(answers or {}), **parts)


def collection_of(texts, fields=None, examples=None):
    columns = {name: Strings.of(column) for name, column in (fields or {}).items() if column}
    documents, others = (Documents(texts=Strings.of(part or ())) for part in (texts, examples))
    return Collection([documents], len(texts), others, Fields(**columns), "text")


def in_process(request):
    given = request.collection
    collection = collection_of(given.documents, vars(given.fields), given.examples)
    return review_round(request, RoundInputs(collection, given.scores, None, {}, Limits()))
