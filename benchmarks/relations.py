"""What spreading privilege finds and costs on real texts, with a topic standing in for privilege.

uv run python -m benchmarks.relations
"""

import textwrap

import numpy as np

from benchmarks import datasets
from reviewrank.values.documents import Documents, Strings
from reviewrank.values.rounds import Fields
from reviewrank_service.rounds.collection import Collection
from reviewrank_service.rounds.review.relations.index import Relations

TOPICS = {"enron_mail": "legal_advice", "reuters21578": "crude"}
PLANTED = 300


def relations_of(texts):
    documents = Documents(texts=Strings.of(texts))
    return Relations.of(Collection([documents], len(texts), Documents(), Fields(), "text"))


def planted(random, source, host):
    """Ways to repeat `source`, each as a new document."""
    words, around = source.split(), host.split()[-300:]

    def inside(passage):
        return " ".join([*around[: len(around) // 2], *passage, *around[len(around) // 2 :]])

    def excerpt(length):
        start = random.integers(len(words) - length)
        return inside(words[start : start + length])

    changed = [word if random.random() > 0.1 else "changed" for word in words]
    quoted = textwrap.indent(textwrap.fill(source[:20_000], 60), "> ")
    return {
        "Quoted in a reply": f"{inside([])}\n\n{quoted}",
        "Pasted whole": inside(words),
        "A tenth of its words changed": " ".join(changed),
        "40 words pasted": excerpt(40),
        "20 words pasted": excerpt(20),
    }


def measure(name, topic):
    dataset, random = datasets.load(name), np.random.default_rng(0)
    texts, privileged = dataset.documents, dataset.labels[:, dataset.names.index(topic)]
    held = (relations_of(texts).repeated(privileged) >= 0)[~privileged].mean()
    rows = [("Documents off the topic that are held back", held)]

    long = [row for row in np.flatnonzero(privileged) if len(texts[row].split()) > 80]
    hosts = [row for row in np.flatnonzero(~privileged) if len(texts[row]) < 1500]
    pairs = zip(random.choice(long, PLANTED), random.choice(hosts, PLANTED), strict=True)
    made = [planted(random, texts[source], texts[host]) for source, host in pairs]
    sources = np.append(privileged, np.zeros(PLANTED, bool))
    for way in made[0]:
        found = relations_of(texts + [ways[way] for ways in made]).repeated(sources) >= 0
        rows.append((f"{way}: found", found[-PLANTED:].mean()))
    return dict(rows)


if __name__ == "__main__":
    columns = [measure(*each) for each in TOPICS.items()]
    print("| |", " | ".join(TOPICS), "|\n|---|--:|--:|")
    for row in columns[0]:
        print("|", row, "|", " | ".join(f"{column[row]:.1%}" for column in columns), "|")
