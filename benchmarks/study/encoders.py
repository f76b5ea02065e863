"""What encoders give across languages, and what 8-bit weights gain and cost.

python -m benchmarks.study.encoders languages minilm multilingual
python -m benchmarks.study.encoders quantisation minilm
"""

import argparse
import time

import numpy as np
from sklearn.metrics import f1_score

from benchmarks import datasets
from reviewrank import Client
from reviewrank.values.documents import Strings
from reviewrank_service.models.features.encoder import load_encoder
from reviewrank_service.rpc.server import local_server

EXAMPLES, ANSWERS, SPLITS = 700, 2000, 3


def f_measures(client, examples, answers, labels, encoder=None):
    """Before any inspection: micro F, and macro F over the codes of 2% or more of the answers."""
    codes = client.start_coding(examples, labels[:EXAMPLES], answers, encoder=encoder).codes()
    truth, common = labels[EXAMPLES:], np.flatnonzero(labels.mean(axis=0) >= 0.02)
    macro = f1_score(truth, codes, labels=common, average="macro", zero_division=0)
    return f1_score(truth, codes, average="micro"), macro


def languages(sources):
    """English examples. No answer is an example, or the translation of one."""
    print("| Encoder | English: micro F | macro F | German: micro F | macro F |")
    with local_server(encoders=tuple(sources)) as address, Client(address) as client:
        for source in (None, *sources):
            scores = []
            for split in range(SPLITS):
                sets = [datasets.load(f"mabsa_courses_{code}", split) for code in ("en", "de")]
                assert [r["id"] for r in sets[0].records] == [r["id"] for r in sets[1].records]
                examples, labels = sets[0].documents[:EXAMPLES], sets[0].labels
                answers = (dataset.documents[EXAMPLES:] for dataset in sets)
                scores.append([f_measures(client, examples, a, labels, source) for a in answers])
            means = (f"{mean:.2f}" for mean in np.mean(scores, axis=0).flat)
            print("|", " | ".join([source or "None", *means]), "|", flush=True)


def quantisation(sources):
    """Against the same network in 32 bits, a text at a time. F is from the vectors alone."""
    print("| Set | Seconds, 32 bits | 8 bits | Ratio | Micro F, 32 bits | 8 bits |")
    with local_server() as address, Client(address) as client:
        for encoder in map(load_encoder, sources):
            for name in datasets.CODING_SETS:
                dataset, rows, seconds, scores = datasets.load(name), EXAMPLES + ANSWERS, [], []
                texts, labels = Strings.of(dataset.documents[:rows]), dataset.labels[:rows]
                for way in (encoder.format_1, encoder):
                    start = time.perf_counter()
                    vectors = way.encode(texts)
                    seconds.append(time.perf_counter() - start)
                    scores.append(f_measures(client, *np.split(vectors, [EXAMPLES]), labels)[0])
                times = [f"{figure:.1f}" for figure in (*seconds, seconds[0] / seconds[1])]
                print(
                    "|", " | ".join([name, *times, *(f"{f:.3f}" for f in scores)]), "|", flush=True
                )


if __name__ == "__main__":
    measures = {"languages": languages, "quantisation": quantisation}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("encoders", nargs="+")
    options = parser.parse_args()
    measures[options.measure](options.encoders)
