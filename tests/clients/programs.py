"""Running programs in other languages."""

import os
import subprocess
from pathlib import Path

import pytest

CLIENTS = Path(__file__).parents[2] / "clients"


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()


def needs(present, what):
    """.ci/run installs every tool and sets the variable, so that there nothing is skipped."""
    if not present:
        (pytest.fail if os.environ.get("REVIEWRANK_ALL_TOOLS") else pytest.skip)(f"needs {what}")


def typescript(module):
    built = CLIENTS / "typescript/dist" / module
    needs(built.exists(), "`npm ci && npm run build` in clients/typescript")
    return built
