import json
import subprocess
import sys
from pathlib import Path

from reviewrank_cli.main import COMMANDS
from tests.clients.cli.commands.helpers import save


def test_help_loads_nothing_slow():
    script = (
        "import sys; from reviewrank_cli.main import main\n"
        "for line in ([], ['peek'], ['review'], ['code'], ['train'], ['sample'], ['rerun']):\n"
        "    main([*line, '--help'], standalone_mode=False)\n"
        "assert not {'numpy', 'grpc'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_every_command_that_is_listed_has_help(run):
    for name in COMMANDS:
        assert run(f"{name} --help").startswith(f"Usage: reviewrank {name}")


def test_peek_shows_how_a_file_was_read(run):
    rows = [{"id": "007", "text": "two\nlines \x1b[2J"}, {"id": "8", "text": ""}]
    save("a.csv", [{"ResponseId": row["id"], "Q5": row["text"]} for row in rows])
    assert [json.loads(line) for line in run("peek a.csv --json").splitlines()] == rows
    shown = run("peek a.csv")
    assert "2 rows, id 'ResponseId', text 'Q5'" in shown
    assert "\x1b" not in shown


def test_peek_finds_the_text_beside_a_column_named_like_a_posterior(run):
    Path("a.csv").write_text("id,p_age,Why?\n1,34,too dear\n")
    assert run("peek a.csv --json") == '{"id": "1", "text": "too dear"}\n'
