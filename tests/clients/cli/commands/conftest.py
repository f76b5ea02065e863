import pytest
from click.testing import CliRunner

from reviewrank_cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, with the server that it starts for itself."""
    monkeypatch.chdir(tmp_path)

    def run(line, fails=False):
        arguments = line.split() if isinstance(line, str) else line
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result.output

    return run
