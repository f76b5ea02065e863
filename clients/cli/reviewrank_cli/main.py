"""The entry point. A command's module loads only when the command runs, so that help is quick."""

import atexit
import gc
import re
import signal
import sys
from functools import partial
from importlib import import_module
from threading import current_thread, main_thread
from typing import Any

import click

# Each is the attribute `command` of the module in commands/, with the line that --help shows.
COMMANDS = {
    "demo": ("demo", "Run both jobs on a small synthetic sample."),
    "peek": ("peek", "Show how a file is read."),
    "review": ("review", "Plan a review for responsiveness and privilege."),
    "explain": ("explain", "Say why a document stands as it does in a plan."),
    "code": ("code", "Code open-ended answers, and rank them for inspection."),
    "sample": ("sample", "Validate a plan or a coding with a random sample."),
    "rerun": ("rerun", "Make a result again from its manifest, and check it."),
    "train": ("train", "Train a model file on labelled examples."),
    "import": ("import_model", "Turn a linear scikit-learn classifier into a model file."),
    "simulate": ("simulate", "Compare methods on a fully labelled file."),
    "serve": ("serve", "Run the gRPC server."),
}


# The service names the field at fault. Where an option fills that field, users know it better.
OPTIONS = {
    "brief.codes": "--frame",
    "brief.prove_recall": "--prove-recall",
    "brief.request": "--request",
    "brief.screen.attorneys": "--attorneys",
    "brief.screen.terms": "--privilege-term",
    "collection.model": "--model",
    "collection.scores.card.labels": "--model",
    "job.beta": "--beta",
    "job.frame": "--frame",
    "job.inspected": "--reviewed",
    "job.target": "--target",
    "job.budget": "the budget",
    "job.costs": "--costs",
    "job.privilege_reviewer": "--privilege-reviewer",
    "job.responsiveness_reviewer": "--responsiveness-reviewer",
    "job.rules.minimum_recall": "--minimum-recall",
    "study.themes": "--frame",
}


def _in_options(message: str) -> str:
    field, _, cause = message.partition(": ")
    field = re.sub(r"^(review|inspection)\.", "job.", field)
    options = (option for start, option in OPTIONS.items() if field.startswith(start))
    return next((f"{option}: {cause}" for option in options), message)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(
            f"reviewrank_cli.commands.{COMMANDS[cmd_name][0]}"
        ).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise  # click deals with these itself.
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(cause) from error
        except Exception as error:
            from reviewrank import ReviewRankError
            from reviewrank_service.errors import RequestError

            if isinstance(error, ReviewRankError | RequestError):
                raise click.ClickException(_in_options(str(error))) from error
            raise


@click.group("reviewrank", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="reviewrank")
def main() -> None:
    """Which machine-classified items are worth a person's time, and in what order.

    Start with `reviewrank demo`. Each command has its own --help.
    """
    # Python's search for garbage at exit would be a tenth of a small run.
    atexit.register(gc.freeze)
    # By default these end the process at once, which would leave staged text behind.
    for number in signal.Signals if current_thread() is main_thread() else ():
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
            click.get_current_context().call_on_close(
                partial(signal.signal, number, signal.SIG_DFL)
            )
