"""A server's life: listen, load, become ready, watch the model folder, drain."""

import importlib
import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import grpc

from reviewrank.transport import STREAM_SERVICE, UNARY_SERVICE
from reviewrank_service.cache import Cache
from reviewrank_service.compiled import compile_all
from reviewrank_service.errors import InvalidInput
from reviewrank_service.memory import current_account
from reviewrank_service.models.model import Encoder
from reviewrank_service.models.storage.registry import ModelRegistry
from reviewrank_service.parallel import use_one_blas_thread
from reviewrank_service.rpc.calls import Calls
from reviewrank_service.rpc.credentials import Credentials
from reviewrank_service.rpc.grpc_handlers import GrpcHandlers
from reviewrank_service.rpc.interceptor import Interceptor
from reviewrank_service.rpc.metrics import MemoryCollector, Metrics
from reviewrank_service.rpc.operations import Operations
from reviewrank_service.rpc.probes import serve_probes
from reviewrank_service.rpc.process import ProcessMemory
from reviewrank_service.rpc.settings import Settings, split_address
from reviewrank_service.rpc.standard import StandardServices

if TYPE_CHECKING:
    from reviewrank_service.rpc.http_server import HttpServer

log = logging.getLogger(__name__)

# Workers beyond the limit on calls, so that refusals never queue behind work.
_SPARE_WORKERS = 8


class Server:
    """Listens as soon as it is made, and calls wait until `load` has run."""

    def __init__(self, settings: Settings) -> None:
        self._settings, limits = settings, settings.limits
        self._metrics = Metrics()
        self._encoders: dict[str, Encoder] = {}
        self._memory = memory = ProcessMemory(limits, settings.strict_memory)
        self._registry = ModelRegistry(
            settings.models, settings.trust_joblib, self._encoders, limits, memory.budget
        )
        self._credentials = Credentials(settings)
        self._interceptor = Interceptor(self._credentials, limits, self._metrics, memory)
        self._stopping = threading.Event()
        operations = Operations(self._registry, limits, memory.budget, self._metrics)
        self._vectors: Cache[Any] = Cache(memory.budget, "vectors", memory.limit)
        calls = Calls(operations)
        caches = self._registry.recent, operations.collections, self._vectors
        self._metrics.registry.register(MemoryCollector(memory.limit, memory.budget, caches))
        self._metrics.ready.set_function(self.is_ready)
        self._metrics.credentials_broken.set_function(lambda: bool(self._credentials.fault))

        self._grpc = grpc.server(
            ThreadPoolExecutor(limits.max_calls + _SPARE_WORKERS, thread_name_prefix="call"),
            GrpcHandlers(calls, self._interceptor, memory.message_bytes).services(),
            options=_grpc_options(memory.message_bytes),
        )
        self._standard = StandardServices(self._grpc, (UNARY_SERVICE, STREAM_SERVICE))
        self.address = _with_port(settings.listen, self._bind())
        self.metrics_address = self.http_address = ""
        self._probes = self._http = None
        if settings.metrics_listen:
            with _listening(settings.metrics_listen, "--metrics-listen") as address:
                self._probes = serve_probes(*address, self._metrics.registry, self.is_ready)
            self.metrics_address = _with_port(settings.metrics_listen, self._probes.server_port)
        if settings.http_listen:
            with _listening(settings.http_listen, "--http-listen") as address:
                self._http = self._serve_http(address, calls)
            self.http_address = _with_port(settings.http_listen, self._http.port)
        self._grpc.start()
        self._addresses = {
            "listen": self.address,
            "http": self.http_address,
            "metrics": self.metrics_address,
        }
        log.info("listening", extra=self._addresses)

    def load(self, compile_kernels: bool = True) -> None:
        """Pay every start-up cost, then turn ready, unless a model file is broken."""
        if compile_kernels:
            compile_all()
            # Learners import these late, for the command line's sake. They count as memory at rest.
            for library in ("scipy.linalg", "scipy.sparse.linalg"):
                importlib.import_module(library)
        use_one_blas_thread()
        for name in self._settings.encoders:
            from reviewrank_service.models.features.encoder import load_encoder

            encoder = load_encoder(name, self._vectors)
            if self._encoders.setdefault(encoder.name, encoder).sha256 != encoder.sha256:
                raise InvalidInput("encoder", f"two that differ are called {encoder.name!r}")
        self._memory.start()
        self._reload()
        self._interceptor.started.set()
        threading.Thread(target=self._keep_reloading, name="reload", daemon=True).start()

    def is_ready(self) -> bool:
        return self._interceptor.is_ready and not self._stopping.is_set()

    def stop(self) -> None:
        """Turn unready, go on serving while callers learn of it, then finish what is under way."""
        self._stopping.set()
        self._interceptor.started.set()
        self._standard.announce_draining()
        log.info("draining")
        if self._http:
            self._http.closing.set()
        if self._interceptor.is_ready:
            time.sleep(self._settings.drain_seconds)
        deadline = time.monotonic() + self._settings.grace_seconds
        if self._http:
            self._http.stop_listening()
        stopped = self._grpc.stop(self._settings.grace_seconds)
        self._standard.end_streams()
        while not stopped.wait(0.1):
            self._standard.end_streams()
        if self._http:
            self._http.stop(deadline)
        if self._probes:
            self._probes.shutdown()
            self._probes.server_close()
        log.info("stopped")

    def _bind(self) -> int:
        settings = self._settings
        credentials = self._credentials.for_grpc()
        try:
            if credentials:
                return self._grpc.add_secure_port(settings.listen, credentials)
            return self._grpc.add_insecure_port(settings.listen)
        except RuntimeError:
            raise InvalidInput("--listen", f"cannot listen on {settings.listen}") from None

    def _serve_http(self, address: tuple[str, int], calls: Calls) -> "HttpServer":
        from reviewrank_service.rpc.http_handlers import HttpHandlers
        from reviewrank_service.rpc.http_server import HttpServer

        settings = self._settings
        # With TLS, the certificate binds the name. Otherwise only the mesh's operator knows it.
        only_local = not (settings.tls_cert or settings.allow_insecure)
        handlers = HttpHandlers(calls, self._interceptor, self._memory.message_bytes, only_local)
        workers = settings.limits.max_calls + _SPARE_WORKERS
        return HttpServer(address, handlers, self._credentials, workers)

    def _keep_reloading(self) -> None:
        while not self._stopping.wait(self._settings.reload_seconds):
            self._interceptor.cancel_idle(self._settings.idle_seconds)
            try:
                self._reload()
            except OSError as error:
                log.error("cannot read the model folder", extra={"cause": str(error)})

    def _reload(self) -> None:
        self._credentials.refresh()
        self._memory.settle(self._registry.nbytes)
        # A model for which there is no room now is tried again the next time.
        account = self._memory.budget.open(waits=False)
        outer = current_account.set(account)
        try:
            self._registry.refresh()
        finally:
            current_account.reset(outer)
            self._memory.settle(self._registry.nbytes)
            self._memory.close(account)
        self._metrics.observe_models(self._registry.cards(), len(self._registry.broken))
        # Once ready it stays so: a bad new file must not take every replica out at once.
        if self._registry.complete and not self._interceptor.is_ready:
            self._interceptor.is_ready = True
            self._standard.announce_ready()
            log.info("ready", extra=self._addresses)


@contextmanager
def local_server(**settings: Any) -> Iterator[str]:
    """The address of a server in this process, on loopback. Kernels load as they are needed."""
    server = Server(replace(Settings(listen="127.0.0.1:0", grace_seconds=0), **settings))
    try:
        server.load(compile_kernels=False)
        yield server.address
    finally:
        server.stop()


def _grpc_options(message_bytes: int) -> list[tuple[str, int]]:
    return [
        ("grpc.max_receive_message_length", message_bytes),
        # Otherwise a second server on the same port would silently take some of the calls.
        ("grpc.so_reuseport", 0),
        ("grpc.keepalive_time_ms", 60_000),
        ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
        # Clients look a name up again only when a connection ends, and so find new replicas.
        ("grpc.max_connection_age_ms", 300_000),
    ]


@contextmanager
def _listening(address: str, option: str) -> Iterator[tuple[str, int]]:
    try:
        yield split_address(address, option)
    except OSError as error:
        raise InvalidInput(option, f"cannot listen on {address}: {error.strerror}") from None


def _with_port(address: str, port: int) -> str:
    return address if address.startswith("unix:") else f"{address.rpartition(':')[0]}:{port}"
