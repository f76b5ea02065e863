"""The models that a server can use: those in its folder, and those it was sent lately."""

import hashlib
import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from reviewrank.values.models import ModelCard, ModelSource
from reviewrank_service.cache import Cache
from reviewrank_service.errors import InvalidInput, MemoryBusy, NotFound, VersionMismatch
from reviewrank_service.limits import Limits
from reviewrank_service.memory import MemoryBudget, reserve, reserved
from reviewrank_service.models.model import FIELD, Encoder
from reviewrank_service.models.scoring import ServedModel
from reviewrank_service.models.storage.file import read_model

log = logging.getLogger(__name__)

_CACHE_BYTES = 384 << 20
# Scorers keep copies of their weights in wider numbers.
_MEMORY_PER_BYTE = 3

# What changes when a file, or the JSON file beside it, is written or replaced.
Stamp = tuple[tuple[int, ...], ...]


class ModelRegistry:
    def __init__(
        self,
        folder: Path | None,
        trust_joblib: bool,
        encoders: Mapping[str, Encoder],
        limits: Limits,
        budget: MemoryBudget,
    ) -> None:
        self.encoders = encoders
        self._folder, self._limits = folder, limits
        self._suffixes = (".joblib", ".model") if trust_joblib else (".model",)
        # A request's name is only ever a key here, never a path.
        self._named: dict[str, tuple[ServedModel, int]] = {}
        self._stamps: dict[str, Stamp] = {}
        # The files that fail to load, each with its cause.
        self.broken: dict[str, str] = {}
        self.recent: Cache[ServedModel] = Cache(budget, "models", _CACHE_BYTES)

    def cards(self) -> tuple[ModelCard, ...]:
        return tuple(model.card for _, (model, _) in sorted(self._named.items()))

    @property
    def nbytes(self) -> int:
        """Of the folder's models."""
        return sum(size for _, size in self._named.values())

    @property
    def complete(self) -> bool:
        """Whether some version of every model in the folder is being served."""
        return self.broken.keys() <= self._named.keys()

    def find(self, source: ModelSource) -> ServedModel:
        if source.name and source.content:
            raise InvalidInput(FIELD, "set either name or content")
        if source.content:
            return self._carried(source)
        named, _ = self._named.get(source.name, (None, 0))
        if named and source.sha256 in ("", named.card.sha256):
            return named
        if source.sha256 and (recent := self.recent.get(source.sha256)):
            return recent
        if named:
            cause = f"this server has version {named.card.sha256[:12]} of {source.name!r}"
            raise VersionMismatch(f"{FIELD}.sha256", f"{cause}, not {source.sha256[:12]}")
        if source.name:
            hint = "" if ".joblib" in self._suffixes else " (joblib files need --trust-joblib)"
            raise NotFound(f"{FIELD}.name", f"no model is called {source.name[:100]!r}{hint}")
        if source.sha256:
            raise NotFound(f"{FIELD}.sha256", "this server does not have it; send its content")
        raise InvalidInput(FIELD, "documents need a model: set its name or its content")

    def admit(self, content: bytes) -> ServedModel:
        """Read a model file, and keep it for a while under its hash."""
        model = self._read(content)
        self._remember(model, _MEMORY_PER_BYTE * len(content))
        return model

    def refresh(self) -> None:
        """Load what is new or changed in the folder. A broken file leaves the old model serving."""
        if self._folder is None:
            return
        found = sorted(self._folder.iterdir(), key=lambda path: path.suffix)
        paths = {p.stem: p for p in found if p.suffix in self._suffixes and p.name[0] != "."}
        named = {name: self._named[name] for name in self._named.keys() & paths.keys()}
        broken = {name: self.broken[name] for name in self.broken.keys() & paths.keys()}
        self._stamps = {name: self._stamps[name] for name in self._stamps.keys() & paths.keys()}
        for name, path in paths.items():
            try:
                if (stamp := _stamp(path)) == self._stamps.get(name):
                    continue
                self._stamps[name] = stamp
                named[name] = self._load(path)
            except Exception as error:
                if isinstance(error, OSError | MemoryError | MemoryBusy):
                    # The fault may pass, although the file stays as it is.
                    self._stamps.pop(name, None)
                if (cause := str(error) or type(error).__name__) != broken.get(name):
                    log.error("model failed to load", extra={"model": name, "cause": cause})
                broken[name] = cause
            else:
                broken.pop(name, None)
                sha256 = named[name][0].card.sha256
                log.info("model loaded", extra={"model": name, "sha256": sha256})
        for name, old in self._named.items():
            if named.get(name) is not old:
                # A job that is under way goes on with the version that it began with.
                self._remember(*old)
        self._named, self.broken = named, broken

    def _load(self, path: Path) -> tuple[ServedModel, int]:
        size = path.stat().st_size
        self._limits.check("max_model_bytes", size, FIELD)
        if path.suffix == ".model":
            with reserved(size):
                model = self._read(path.read_bytes())
        else:
            from reviewrank_service.models.storage.estimators import load_estimators

            model = ServedModel.tried(load_estimators(path), self.encoders, self._limits)
        return replace(model, card=replace(model.card, name=path.stem)), _MEMORY_PER_BYTE * size

    def _read(self, content: bytes) -> ServedModel:
        self._limits.check("max_model_bytes", len(content), f"{FIELD}.content")
        reserve(_MEMORY_PER_BYTE * len(content))
        with reserved(len(content)):
            return ServedModel.tried(read_model(content), self.encoders, self._limits)

    def _carried(self, source: ModelSource) -> ServedModel:
        sha256 = hashlib.sha256(source.content).hexdigest()
        model = self.recent.get(sha256) or self.admit(source.content)
        if source.sha256 not in ("", sha256):
            raise InvalidInput(f"{FIELD}.sha256", "is not the hash of the content")
        return model

    def _remember(self, model: ServedModel, size: int) -> None:
        self.recent.put(model.card.sha256, model, size)


def _stamp(path: Path) -> Stamp:
    files = (file.stat() for file in (path, path.with_suffix(".json")) if file.exists())
    return tuple((file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns) for file in files)
