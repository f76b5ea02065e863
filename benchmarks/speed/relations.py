"""Threads, near-duplicates, quotations and the screen, beside scoring the same mail."""

import numpy as np

from benchmarks import datasets
from benchmarks.speed.timing import Row, duration, once
from benchmarks.speed.workloads import scaled
from reviewrank.values.documents import Documents, Strings
from reviewrank.values.review_round import PrivilegeScreen
from reviewrank.values.rounds import Fields
from reviewrank.values.training import TrainingJob
from reviewrank_service.compiled import compile_all
from reviewrank_service.limits import Limits
from reviewrank_service.models.learners.training import train
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.review.relations.index import Relations
from reviewrank_service.rounds.review.screen import Screen

MAILS = scaled(1_000_000)
_CHUNK = 5000


def synthetic_mail(count, random):
    """Chunks of texts, and their fields. Words are drawn from the news; a third are replies."""
    words = np.array(" ".join(datasets.load("reuters21578").documents[:3000]).split(), object)
    people = [f"{name}@corp.example".lower() for name in words if name.isalpha()][:2000]
    chunks, fields = [], ([], [], [])
    for start in range(0, count, _CHUNK):
        texts, earlier = [], None
        for row in range(start, min(count, start + _CHUNK)):
            text = " ".join(words[random.integers(len(words), size=random.integers(20, 200))])
            sender, recipient = (people[at] for at in random.integers(len(people), size=2))
            subject = text[:30]
            if row % 3 == 2 and earlier:
                text, (recipient, sender, subject) = f"{text}\n\n> {texts[-1]}", earlier
                subject = f"Re: {subject}"
            earlier = sender, recipient, subject
            texts.append(text)
            for column, value in zip(fields, earlier, strict=True):
                column.append(value)
        chunks.append(
            Documents(texts=Strings.of(f"{text}\n\nSent from my phone" for text in texts))
        )
    return chunks, Fields(*map(Strings.of, fields))


def measure(scratch):
    random = np.random.default_rng(0)
    chunks, fields = synthetic_mail(MAILS, random)
    labels = random.integers(2, size=(len(chunks[0]), 2))
    trained = train(TrainingJob(chunks[0], labels, "review"), {}, Limits())
    model = ServedModel(trained.card, trained.scorer, None)
    compile_all()
    Relations.of(Collection(chunks[:1], len(chunks[0]), Documents(), Fields(), "text"))
    collection = Collection(chunks, MAILS, Documents(), fields, "text")
    collection.fingerprints(exact=True)

    scoring = once(lambda: collection.map(lambda block, _: model.score(block, "")))
    found = []
    names = (f"Jane{chr(97 + n % 26)} Roe{chr(97 + n // 26)}" for n in range(200))
    screen = Screen(PrivilegeScreen((*names, "@law.example"), ("privileg*",)))
    works = {
        "Threads and near-duplicates": lambda: found.append(Relations.of(collection)),
        "What repeats a privileged 1%": lambda: found[0].repeated(random.random(MAILS) < 0.01),
        "A screen of 200 names": lambda: screen.hits(collection),
    }
    for work, call in works.items():
        seconds = once(call)
        against, ratio = f"scoring them, {duration(scoring)}", f"{seconds / scoring:.2f}x its time"
        yield Row(
            f"{work}, 1,000,000 synthetic mails in process", duration(seconds), against, ratio
        )
