"""Files that release 0.1.0 wrote, from synthetic data. Never write them again."""

import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse

from reviewrank_cli.main import main

FOLDER = Path(__file__).with_name("format_1")
STORED = json.loads((FOLDER / "posteriors.json").read_bytes())


def documents_for(name):
    if name.endswith("text"):
        return STORED["texts"]
    if name.endswith("dense"):
        return np.array(STORED["rows"])
    wide = sparse.lil_matrix((2, 3_000_000))
    wide[:, [0, 5, 70_000, 2_999_999]] = STORED["rows"]
    return wide


@pytest.mark.parametrize("name", STORED["posteriors"])
def test_a_model_scores_as_it_did(client, name):
    scores = client.score(documents_for(name), (FOLDER / f"{name}.model").read_bytes())
    np.testing.assert_allclose(scores.posteriors, STORED["posteriors"][name], atol=1e-5)


def test_a_manifest_with_its_cost_file_gives_the_same_plan():
    result = CliRunner().invoke(main, ["rerun", str(FOLDER / "plan.csv.manifest.json")])
    assert "the result is the same" in result.output


@pytest.mark.parametrize("name", ["plan", "coded"])
def test_a_manifest_with_its_kept_model_gives_the_same_result(name):
    manifest = FOLDER / "trained" / f"{name}.csv.manifest.json"
    assert "the result is the same" in CliRunner().invoke(main, ["rerun", str(manifest)]).output
