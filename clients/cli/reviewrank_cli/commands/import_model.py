"""reviewrank import"""

from pathlib import Path

import click

from reviewrank_cli.files.writing.output import Outputs


@click.command("import")
@click.argument("source", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The model file.")
@click.option("--label", "labels", multiple=True, help="The name of each output, in order.")
@click.option(
    "--training-prior",
    "priors",
    multiple=True,
    type=click.FloatRange(0, 1),
    help="Each label's share of the training set, in order. EMQ needs these to see drift.",
)
@click.option(
    "--positive",
    "positives",
    multiple=True,
    help="The class that means yes: once for all labels, or once for each, in order. "
    "Not needed for 1 and 0, yes and no, or a class with its label's name.",
)
def command(
    source: Path,
    out: Path,
    labels: tuple[str, ...],
    priors: tuple[float, ...],
    positives: tuple[str, ...],
) -> None:
    """Turn a linear scikit-learn classifier into a model file with the same predictions.

    SOURCE is a joblib file. Loading it runs whatever code it holds, so import only what you trust.
    It holds a LogisticRegression, an SGDClassifier with log loss or a sigmoid
    CalibratedClassifierCV over a linear model; alone, one against the rest, or in a dict by label;
    and perhaps in a pipeline after a StandardScaler or a word vectorizer.
    """
    from reviewrank_service.models.storage.file import write_model
    from reviewrank_service.models.storage.importing import import_estimators

    model = import_estimators(source, labels, priors, positives)
    with Outputs(inputs=[source]) as outputs:
        outputs.stage(out).write_bytes(write_model(model))
    click.echo(f"Wrote {out}, with the labels {', '.join(model.card.labels)}.")
    if not model.card.training_priors:
        click.echo("It has no training priors, so no drift can be seen: add --training-prior.")
