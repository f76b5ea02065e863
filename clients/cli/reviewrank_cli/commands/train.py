"""reviewrank train"""

from pathlib import Path
from typing import Literal

import click

from reviewrank_cli import options
from reviewrank_cli.connection import Server, server_options
from reviewrank_cli.files.reading import Reading
from reviewrank_cli.options import INPUT_FILE
from reviewrank_cli.reading_options import reading_options


@click.command("train")
@click.argument("path", metavar="EXAMPLES", type=INPUT_FILE)
@options.output("--out", "The model file to write.", required=True)
@options.choice(
    "--task",
    "review|coding",
    "[default: review if EXAMPLES says what is responsive, else coding]",
    default=False,
)
@options.frame_option
@options.single_code_option
@options.training_option
@reading_options
@server_options
def command(
    path: Path,
    out: Path,
    task: Literal["review", "coding"] | None,
    frame: Path | None,
    single_code: bool | None,
    training: Literal["best", "paper"],
    reading: Reading,
    server: Server,
) -> None:
    """Train a model on EXAMPLES, which are best a random sample.

    Pass the model to `review` or `code` as --model, as for each wave of a tracker, or put it in a
    server's --models folder.

    \b
      reviewrank train wave-1.xlsx --out likes.model
    """
    from reviewrank_cli.files.coding.frame import read_frame
    from reviewrank_cli.files.labelled import read_coding_examples, read_review_examples, task_of
    from reviewrank_cli.files.writing.output import Outputs

    outputs = Outputs([path, frame])
    outputs.check(out)
    task = task or task_of(path, reading)
    if task == "review":
        examples = read_review_examples(path, reading)
    else:
        examples = read_coding_examples(
            path, reading, read_frame(frame) if frame else None, single_code
        )
    with server.connect() as client:
        model = client.train(
            examples.documents,
            examples.answers,
            task=task,
            labels=examples.labels,
            exclusive=single_code,
            encoder=server.encoder,
            method=training,
        )
    with outputs:
        outputs.stage(out).write_bytes(model.content)
    use = "review" if task == "review" else "code"
    click.echo(
        f"Wrote {out}: {len(examples.labels):,} labels, from {len(examples.ids):,} examples.\n"
        f"Next: pass it to `reviewrank {use}` as --model."
    )
