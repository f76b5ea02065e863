"""Writes a command's files whole or not at all, and never over what it read."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from reviewrank_cli.files.errors import FileProblem


class Outputs:
    """Files are written beside their places, and moved there when the block ends without error."""

    def __init__(self, inputs: Iterable[Path | None] = ()) -> None:
        self._inputs = [path for path in inputs if path is not None]
        self.staged: dict[Path, Path] = {}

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
        """The file to write in place of `path`."""
        self.check(path)
        place = path.resolve()
        staged = place.with_name(f".{secrets.token_hex(6)}.partial")
        try:
            staged.touch(exist_ok=False)
        except OSError as error:
            raise FileProblem(path, f"it cannot be written ({error.strerror})") from error
        self.staged[path] = staged
        if place.exists():
            shutil.copymode(place, staged)  # A file that was kept private stays so.
        return staged

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if error is None:
                for path, staged in self.staged.items():
                    staged.replace(path.resolve())
        finally:
            for staged in self.staged.values():
                staged.unlink(missing_ok=True)
