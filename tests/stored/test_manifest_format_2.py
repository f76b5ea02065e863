"""A manifest that release 0.2.0 wrote, from synthetic data. Never write it again."""

from pathlib import Path

from click.testing import CliRunner

from reviewrank_cli.main import main


def test_a_manifest_of_two_volumes_gives_the_same_plan():
    manifest = Path(__file__).with_name("format_2") / "plan.csv.manifest.json"
    assert "the result is the same" in CliRunner().invoke(main, ["rerun", str(manifest)]).output
