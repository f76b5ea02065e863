"""The examples in api.md and clients.md run as they are written, on synthetic data."""

import json
import re
import shutil

import numpy as np

from tests.clients.cli.commands import helpers
from tests.clients.programs import CLIENTS, needs, run, typescript

MATTER, SURVEY = helpers.documents(120, seed=1), helpers.answers(120, seed=2)
CODES = np.array([[code in row["codes"] for code in ("price", "queue", "staff")] for row in SURVEY])


def blocks(page, language, address):
    text = (CLIENTS.parent / "docs" / page).read_text("utf-8").replace("127.0.0.1:50051", address)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def column(rows, name):
    return [row[name] for row in rows]


def test_the_python_examples(address):
    examples = helpers.documents(80, seed=3)
    names = {name: column(examples, name) for name in ("responsive", "privileged")} | {
        "examples": column(examples, "text"),
        "documents": column(MATTER, "text"),
        "senders": ["Roe, Jane", *["staff@company.example"] * (len(MATTER) - 1)],
        "answers": column(SURVEY, "text"),
        "inbox": ["a merger bid", "lunch"],
        "ask_reviewers": lambda rows, question: [MATTER[row][question] for row in rows],
        "ask_coders": lambda rows: CODES[rows],
    }
    for block in blocks("api.md", "python", address):
        exec(block, names)
    assert names["proof"].passed and set(names["classes"]) == {"produce", "log", "withhold"}
    assert (names["coded"] == CODES).mean() > 0.85
    assert names["result"].overturns.rows.tolist() == [4]


def test_the_typescript_example(address):
    (example,) = blocks("clients.md", "ts", address)
    program = f"""
        const [matter, survey, codes] = {json.dumps([MATTER, SURVEY, CODES.tolist()])};
        const [documents, answers] = [matter, survey].map((rows) => rows.map((row) => row.text));
        const askReviewers = (rows, question) => rows.map((row) => matter[row][question] === 1);
        const askCoders = (rows) => rows.map((row) => codes[row]);
    """ + example.replace('"reviewrank"', json.dumps(typescript("src/index.js").as_uri()))
    assert "passed: true" in " ".join(run("node", "--input-type=module", input=program))


def test_the_grpcurl_example(address):
    needs(shutil.which("grpcurl"), "grpcurl")
    (example,) = (block for block in blocks("clients.md", "sh", address) if "grpcurl" in block)
    assert "QUESTION_RESPONSIVE" in " ".join(run("bash", "-e", input=example))
