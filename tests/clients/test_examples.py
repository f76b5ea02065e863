"""Equal input gives equal results, whichever way the judgments are carried."""

import os
import shutil
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import f1_score

from reviewrank import Costs, InspectionJob
from reviewrank_cli.main import main
from tests.clients.cli.commands import helpers
from tests.clients.programs import CLIENTS, needs, run, typescript
from tests.service.rpc.faults.servers import ServerProcess

REQUEST = "merger bid"
FRAME = {"price": "the price", "queue": "a long queue", "staff": "the staff"}
# So that the SDK calls nobody, installs no certificate and needs no ICU.
DOTNET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
}


def tab_separated(path, rows, *columns):
    lines = ("\t".join(str(row[column]) for column in columns) + "\n" for row in rows)
    path.write_text("".join(lines), "utf-8")
    return path


@pytest.fixture(scope="module")
def documents():
    return helpers.documents(250, seed=1)


@pytest.fixture(scope="module")
def answers():
    return helpers.answers(200, seed=2)


@pytest.fixture
def matter(documents, tmp_path):
    return tab_separated(tmp_path / "matter.tsv", documents, "text", "responsive", "privileged")


@pytest.fixture(scope="module")
def review(client, documents):
    """The Python workflow, at its end."""
    texts = [row["text"] for row in documents]
    review = client.start_review(documents=texts, request=REQUEST, costs=Costs.preset("cs1"))
    rounds = 0
    while (batch := review.next_batch()) is not None:
        review.record(batch, [documents[row][batch.question] for row in batch.rows])
        rounds += 1
    assert rounds > 2 and set(review.classes()) == {"produce", "log", "withhold"}
    return review


@pytest.fixture(scope="module")
def classes(review):
    return review.classes()


@pytest.fixture(scope="module")
def codes(client, answers):
    """What the Python workflow ends with."""
    texts, job = [row["text"] for row in answers], InspectionJob(target=0.9)
    truth = np.array([[name in row["codes"] for name in FRAME] for row in answers])
    coding = client.start_coding(answers=texts, frame=FRAME, job=job)
    while coding.result().inspection.depth_for_target != 0 and len(rows := coding.next_batch(25)):
        coding.record(rows, truth[rows])
    assert 0 < len(coding.judgments.rows) < len(answers)
    return [";".join(np.array(list(FRAME))[row]) for row in coding.codes()]


@pytest.fixture(params=["stubs only", "TypeScript"])
def program(request):
    if request.param == "stubs only":
        return sys.executable, CLIENTS / "examples/stubs_only.py"
    return "node", typescript("example/whole.js")


def test_a_program_reviews_as_python_does(program, address, matter, classes):
    assert run(*program, address, "review", matter, REQUEST) == classes


def test_a_program_codes_as_python_does(program, address, answers, codes, tmp_path):
    survey = tab_separated(tmp_path / "survey.tsv", answers, "text", "codes")
    assert run(*program, address, "code", survey, *map("=".join, FRAME.items())) == codes


def test_java_reviews_as_python_does(address, matter, classes):
    needs(shutil.which("grpc_java_plugin"), "the packages in clients/examples/java/packages.txt")
    assert run(CLIENTS / "examples/java/run", address, matter, REQUEST) == classes


def test_csharp_reviews_as_python_does(matter, classes, tmp_path):
    needs(shutil.which("dotnet"), "the .NET 10 SDK")
    quiet = os.environ | DOTNET | {"DOTNET_CLI_HOME": str(tmp_path)}
    folders = "--artifacts-path", tmp_path / "build", "--output", tmp_path / "out"
    run(
        "dotnet",
        "build",
        CLIENTS / "examples/csharp",
        "--disable-build-servers",
        *folders,
        env=quiet,
    )
    with ServerProcess(http_listen="127.0.0.1:0") as server:
        url = f"http://{server.ready().http_address}"
        assert run("dotnet", tmp_path / "out/Review.dll", url, matter, REQUEST) == classes


def command(address, *arguments):
    result = CliRunner().invoke(main, [*arguments, "--server", address], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_the_command_line_reviews_as_python_does(address, documents, review, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    helpers.save("matter.csv", helpers.only(documents, "id", "text"))
    line = "review", "matter.csv", "--request", REQUEST, "--costs=cs1", "--out=plan.csv"
    judgments, done = review.judgments, []
    for time in np.unique(judgments.times):
        command(address, *line, "--queue=queue.csv", *["--reviewed=done.csv"] * bool(done))
        batch = [documents[row] for row in judgments.rows[judgments.times == time]]
        queue = helpers.load("queue.csv")[: len(batch)]
        assert [row["id"] for row in queue] == [row["id"] for row in batch]
        for row, asked in zip(batch, queue, strict=True):
            empty = {"id": row["id"], "round": time, "responsive": "", "privileged": ""}
            answer = {asked["review"]: row[asked["review"]], "selection": asked["selection"]}
            done.append(empty | answer)
        helpers.save("done.csv", done)
    command(address, *line, "--reviewed=done.csv")
    assert [row["decision"] for row in helpers.load("plan.csv")] == review.classes()


def test_the_command_line_codes_as_python_does(address, answers, codes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    helpers.save("survey.csv", helpers.only(answers, "id", "text"))
    helpers.save("frame.csv", [{"code": name, "label": label} for name, label in FRAME.items()])
    line = "code", "survey.csv", "--frame=frame.csv", "--target=0.9", "--out=coded.csv"
    done = []
    for time in range(len(answers)):
        printed = command(address, *line, *["--reviewed=done.csv"] * bool(done))
        coded = helpers.load("coded.csv")
        if "The target is reached" in printed:
            break
        ranked = sorted((int(row["rank"]), at) for at, row in enumerate(coded) if row["rank"])
        done += [answers[at] | {"checked": "x", "round": time + 1} for _, at in ranked[:25]]
        helpers.save("done.csv", done)
    assert [";".join(sorted(row["codes"].split(";"))) for row in coded] == codes


def test_simulate_reviews_as_python_does(address, documents, review, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    helpers.save("done.csv", documents)
    command(address, "simulate", "done.csv", "--request", REQUEST, "--out=table.csv")
    ours = helpers.load("table.csv")[0]
    reviews = (review.judgments.values >= 0).sum(axis=0).tolist()
    assert [int(ours["resp. reviews"]), int(ours["priv. reviews"])] == reviews
    ends = zip(review.classes(), documents, strict=True)
    assert int(ours["missed"]) == sum(end == "withhold" and row["responsive"] for end, row in ends)


def test_simulate_codes_as_python_does(client, address, answers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    helpers.save("done.csv", answers)
    helpers.save("frame.csv", [{"code": name, "label": label} for name, label in FRAME.items()])
    options = "--frame=frame.csv", "--train-size=20", "--out=table.csv"
    command(address, "simulate", "done.csv", *options)
    truth = np.array([[name in row["codes"] for name in FRAME] for row in answers])
    coding = client.start_coding(answers=[row["text"] for row in answers], frame=FRAME)
    for _ in range(2):
        rows = coding.next_batch(10)
        coding.record(rows, truth[rows])
    accuracy = f1_score(truth, coding.codes(), average="macro")
    assert float(helpers.load("table.csv")[0]["F at 10%"]) == pytest.approx(accuracy, abs=1e-5)
