"""Writes a command's files whole or not at all, and never over what it read."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from reviewrank_cli.files.errors import FileProblem

_SUFFIX = ".partial"


class Outputs:
    """Files are written beside their places, and moved there when the block ends without error."""

    def __init__(self, inputs: Iterable[Path | None] = ()) -> None:
        self._inputs = [path for path in inputs if path is not None]
        self.staged: dict[Path, Path] = {}
        self._modes: dict[Path, int] = {}
        self._current: Path | None = None
        self._folders = ExitStack()

    def check(self, *paths: Path | None) -> None:
        """Refuses a path now, rather than after the work is done."""
        places = [path.resolve() for path in self.staged]
        for path in filter(None, paths):
            place = path.resolve()
            for source in self._inputs:
                if place.exists() and source.exists() and place.samefile(source):
                    raise FileProblem(path, "it is an input, and is never written over")
                if source.resolve() in place.parents:
                    raise FileProblem(path, f"it lies in {source}, which is an input")
            if place in places:
                raise FileProblem(path, "two outputs have this name")
            if place.exists() and not place.is_file():
                raise FileProblem(path, "it is not a file that can be replaced")
            if not place.parent.is_dir():
                raise FileProblem(path, "its folder does not exist")
            if not os.access(place.parent, os.W_OK):
                raise FileProblem(path, "its folder cannot be written to")
            places.append(place)

    def stage(self, path: Path) -> Path:
        """The file to write in place of `path`. Only its owner can read it until it is moved."""
        self.check(path)
        self._current, place = path, path.resolve()
        folder = TemporaryDirectory(_SUFFIX, ".", place.parent)
        staged = self.staged[path] = Path(self._folders.enter_context(folder), "staged")
        staged.touch()
        # A file that was kept private stays so.
        self._modes[path] = (place if place.exists() else staged).stat().st_mode
        staged.chmod(0o600)
        return staged

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        with self._folders:
            try:
                if error is None:
                    self._move()
            except OSError as failure:
                error = failure
            # A full disk names no file, and other failures name the staged one.
            if (
                isinstance(error, OSError)
                and _SUFFIX in str(error.filename or _SUFFIX)
                and self._current is not None
            ):
                cause = f"it cannot be written ({error.strerror or error})"
                raise FileProblem(self._current, cause) from error

    def _move(self) -> None:
        for path, staged in self.staged.items():
            self._current = path
            staged.chmod(self._modes[path])
            staged.replace(path.resolve())
