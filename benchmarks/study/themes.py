"""Whether a common code that is withheld from the frame comes back among the first three themes.

    python -m benchmarks.study.themes [--split 4] [--encoder minilm]

Each of a set's five commonest codes (under half of the answers) is withheld in two trials. In one,
the examples that had it lose it. In the other they are left out, as if the theme were new. It comes
back if one of the themes has five answers or more, and people gave the code to half of them.
"""

import argparse

import numpy as np

from benchmarks import datasets
from reviewrank import Client, StudyJob
from reviewrank.values.coding_round import CodingRoundRequest
from reviewrank.values.rounds import Judgments, RoundCollection, RoundOptions
from reviewrank_service.rpc.server import local_server

EXAMPLES, ANSWERS = 500, 1500


def comes_back(client, dataset, code, is_new, encoder):
    truth, examples = dataset.labels[:ANSWERS, code], np.arange(ANSWERS, ANSWERS + EXAMPLES)
    if is_new:
        examples = examples[~dataset.labels[examples, code]]
    kept = dataset.labels.mean(axis=0) < 0.99
    kept[code] = False
    values = dataset.labels[examples][:, kept].astype(np.int8)
    request = CodingRoundRequest(
        RoundCollection(dataset.documents[:ANSWERS], dataset.take(examples)),
        Judgments(ANSWERS + np.arange(len(values)), values, tuple(np.array(dataset.names)[kept])),
        options=RoundOptions(encoder=encoder),
        study=StudyJob(themes=3),
    )
    members = client.coding_round(request).study.answer_themes
    themes = (truth[members == theme] for theme in range(3))
    return any(len(theme) >= 5 and theme.mean() >= 0.5 for theme in themes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", type=int, default=4)
    parser.add_argument("--encoder", default="")
    options, results = parser.parse_args(), []
    encoders = (options.encoder,) if options.encoder else ()
    with local_server(encoders=encoders) as address, Client(address) as client:
        for name in datasets.CODING_SETS:
            dataset = datasets.load(name, options.split)
            shares = dataset.labels.mean(axis=0)
            codes = np.argsort(-shares * (shares < 0.5), kind="stable")[:5]
            trials = [(code, is_new) for code in codes for is_new in (False, True)]
            found = [comes_back(client, dataset, *trial, options.encoder) for trial in trials]
            results += found
            print(f"{name}: {sum(found)} of {len(found)}", flush=True)
    print(f"All: {sum(results)} of {len(results)}")


if __name__ == "__main__":
    main()
