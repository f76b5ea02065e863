"""A model that release 0.2.0 wrote, from synthetic answers. Never write it again.

It has clauses, descriptions, and the model of an earlier wave.
"""

import json
from pathlib import Path

import numpy as np

MODEL = Path(__file__).with_name("format_2") / "coding_wave.model"


def test_a_wave_s_model_scores_as_it_did(client):
    stored = json.loads(MODEL.with_suffix(".json").read_bytes())
    scores = client.score(stored["texts"], MODEL.read_bytes())
    np.testing.assert_allclose(scores.posteriors, stored["posteriors"], atol=1e-5)
