"""A server's life: listen, load, become ready, watch the model folder, drain."""

import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import grpc

from reviewrank.transport import STREAM_SERVICE, UNARY_SERVICE
from reviewrank_service.compiled import compile_all
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.model import Encoder
from reviewrank_service.models.storage.registry import ModelRegistry
from reviewrank_service.parallel import use_one_blas_thread
from reviewrank_service.rpc.credentials import Credentials
from reviewrank_service.rpc.gate import Gate
from reviewrank_service.rpc.handlers import handlers
from reviewrank_service.rpc.memory import release_free_memory
from reviewrank_service.rpc.metrics import Metrics
from reviewrank_service.rpc.probes import serve_probes
from reviewrank_service.rpc.servicer import Servicer
from reviewrank_service.rpc.settings import Settings, split_address
from reviewrank_service.rpc.standard import StandardServices

log = logging.getLogger(__name__)

# Workers beyond the limit on calls, so that refusals never queue behind work.
_SPARE_WORKERS = 8


class Server:
    """Listens as soon as it is made, and calls wait until `load` has run."""

    def __init__(self, settings: Settings) -> None:
        self._settings, limits = settings, settings.limits
        self._metrics = Metrics()
        self._encoders: dict[str, Encoder] = {}
        self._registry = ModelRegistry(
            settings.models, settings.trust_joblib, self._encoders, limits
        )
        self._credentials = Credentials(settings)
        self._gate = Gate(self._credentials, limits, self._metrics)
        self._stopping = threading.Event()
        self._metrics.ready.set_function(self.is_ready)
        self._metrics.credentials_broken.set_function(lambda: bool(self._credentials.fault))

        self._grpc = grpc.server(
            ThreadPoolExecutor(limits.max_calls + _SPARE_WORKERS, thread_name_prefix="call"),
            handlers(Servicer(self._registry, limits, self._metrics), self._gate),
            options=_grpc_options(settings),
        )
        self._standard = StandardServices(self._grpc, (UNARY_SERVICE, STREAM_SERVICE))
        self.address = _with_port(settings.listen, self._bind())
        self.metrics_address, self._http = "", None
        if settings.metrics_listen:
            host, port = split_address(settings.metrics_listen, "--metrics-listen")
            try:
                self._http = serve_probes(host, port, self._metrics.registry, self.is_ready)
            except OSError as error:
                cause = f"cannot listen on {settings.metrics_listen}: {error.strerror}"
                raise InvalidInput("--metrics-listen", cause) from None
            self.metrics_address = _with_port(settings.metrics_listen, self._http.server_port)
        self._grpc.start()
        self._addresses = {"listen": self.address, "metrics": self.metrics_address}
        log.info("listening", extra=self._addresses)

    def load(self, compile_kernels: bool = True) -> None:
        """Pay every start-up cost, then open. A broken model file keeps the server closed."""
        if compile_kernels:
            compile_all()
        use_one_blas_thread()
        for name in self._settings.encoders:
            from reviewrank_service.models.features.encoder import load_encoder

            encoder = load_encoder(name)
            self._encoders[encoder.name] = encoder
        self._tend()
        self._gate.started.set()
        threading.Thread(target=self._keep_tending, name="tending", daemon=True).start()

    def is_ready(self) -> bool:
        return self._gate.is_open and not self._stopping.is_set()

    def stop(self) -> None:
        """Turn unready, go on serving while callers learn of it, then finish what is under way."""
        self._stopping.set()
        self._gate.started.set()
        self._standard.announce_draining()
        log.info("draining")
        if self._gate.is_open:
            time.sleep(self._settings.drain_seconds)
        stopped = self._grpc.stop(self._settings.grace_seconds)
        self._standard.end_streams()
        while not stopped.wait(0.1):
            self._standard.end_streams()
        if self._http:
            self._http.shutdown()
            self._http.server_close()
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

    def _keep_tending(self) -> None:
        while not self._stopping.wait(self._settings.reload_seconds):
            if not self._gate.in_flight:
                release_free_memory()
            try:
                self._tend()
            except OSError as error:
                log.error("cannot read the model folder", extra={"cause": str(error)})

    def _tend(self) -> None:
        self._gate.cancel_idle(self._settings.idle_seconds)
        self._credentials.refresh()
        self._registry.refresh()
        self._metrics.observe_models(self._registry.cards(), len(self._registry.broken))
        # Once open it stays open: a bad new file must not take every replica out at once.
        if self._registry.complete and not self._gate.is_open:
            self._gate.is_open = True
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


def _grpc_options(settings: Settings) -> list[tuple[str, int]]:
    return [
        ("grpc.max_receive_message_length", settings.limits.max_message_bytes),
        # Otherwise a second server on the same port would silently take some of the calls.
        ("grpc.so_reuseport", 0),
        ("grpc.keepalive_time_ms", 60_000),
        ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
        # Clients look a name up again only when a connection ends, and so find new replicas.
        ("grpc.max_connection_age_ms", 300_000),
    ]


def _with_port(address: str, port: int) -> str:
    return address if address.startswith("unix:") else f"{address.rpartition(':')[0]}:{port}"
