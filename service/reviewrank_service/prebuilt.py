"""Kernels that are compiled when an image is built, and loaded from its read-only root."""

import importlib
import pkgutil
from contextlib import suppress

from numba.core.caching import InTreeCacheLocator

import reviewrank_service
from reviewrank_service.compiled import compile_all


class ReadOnlyCache(InTreeCacheLocator):  # type: ignore[misc]
    """For NUMBA_CACHE_LOCATOR_CLASSES. Numba's own ignore a cache that they cannot write to."""

    def ensure_cache_path(self) -> None:
        pass


if __name__ == "__main__":
    for module in pkgutil.walk_packages(reviewrank_service.__path__, "reviewrank_service."):
        # Those that need the `encoder` extra have no kernels.
        with suppress(ModuleNotFoundError):
            importlib.import_module(module.name)
    compile_all()
