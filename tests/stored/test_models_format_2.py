"""Models that release 0.2.0 wrote, from synthetic data. Never write them again."""

import json
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(__file__).with_name("format_2")
STORED = json.loads((FOLDER / "posteriors.json").read_bytes())


@pytest.mark.parametrize("name", STORED["posteriors"])
def test_a_model_scores_as_it_did(client, name):
    scores = client.score(STORED["texts"], (FOLDER / f"{name}.model").read_bytes())
    np.testing.assert_allclose(scores.posteriors, STORED["posteriors"][name], atol=1e-5)
