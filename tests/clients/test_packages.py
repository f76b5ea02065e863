import json
import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]


def test_the_packages_agree_on_their_version_and_libraries():
    whole, alone = (
        tomllib.loads((ROOT / folder / "pyproject.toml").read_text())["project"]
        for folder in (".", "clients/python")
    )
    typescript = json.loads((ROOT / "clients/typescript/package.json").read_text())
    chart = yaml.safe_load((ROOT / "helm/reviewrank/Chart.yaml").read_text())
    assert whole["version"] == alone["version"] == typescript["version"] == chart["appVersion"]
    assert set(alone["dependencies"]) <= set(whole["dependencies"])
