"""A server's life: listen, load, become ready, watch the model folder, drain."""

import logging
import ssl
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from reviewrank.transport import STREAM_SERVICE, UNARY_SERVICE
from reviewrank_service.compiled import compile_all
from reviewrank_service.errors import InvalidInput
from reviewrank_service.models.library import Library
from reviewrank_service.models.model import Encoder
from reviewrank_service.parallel import use_one_blas_thread
from reviewrank_service.rpc.gate import Gate
from reviewrank_service.rpc.handlers import handlers
from reviewrank_service.rpc.metrics import Metrics
from reviewrank_service.rpc.probes import serve_probes
from reviewrank_service.rpc.servicer import Servicer
from reviewrank_service.rpc.settings import Settings, split_address

log = logging.getLogger(__name__)

# Workers beyond the limit on calls, so that refusals and health checks never queue behind work.
_SPARE_WORKERS = 16


class Server:
    """Listens as soon as it is made, and takes calls once `load` has run."""

    def __init__(self, settings: Settings) -> None:
        self._settings, limits = settings, settings.limits
        self._metrics = Metrics()
        self._encoders: dict[str, Encoder] = {}
        self._library = Library(settings.models, settings.trust_joblib, self._encoders, limits)
        self._gate = Gate(settings.tokens(), limits, self._metrics)
        self._stopping = threading.Event()
        self._health = health.HealthServicer()
        self._set_health(False)
        self._metrics.ready.set_function(self.is_ready)
        self._metrics.models_loaded.set_function(lambda: len(self._library.cards()))
        self._metrics.models_broken.set_function(lambda: len(self._library.broken))

        self._grpc = grpc.server(
            ThreadPoolExecutor(limits.max_calls + _SPARE_WORKERS, thread_name_prefix="call"),
            handlers(Servicer(self._library, limits, self._metrics), self._gate),
            options=_grpc_options(settings),
        )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._grpc)
        services = UNARY_SERVICE, STREAM_SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME
        reflection.enable_server_reflection(services, self._grpc)
        self.address = f"{settings.listen.rpartition(':')[0]}:{self._bind()}"
        self.metrics_address, self._http = "", None
        if settings.metrics_listen:
            host, port = split_address(settings.metrics_listen, "--metrics-listen")
            try:
                self._http = serve_probes(host, port, self._metrics.registry, self.is_ready)
            except OSError as error:
                cause = f"cannot listen on {settings.metrics_listen}: {error.strerror}"
                raise InvalidInput("--metrics-listen", cause) from None
            self.metrics_address = f"{host}:{self._http.server_port}"
        self._grpc.start()

    def load(self, compile_kernels: bool = True) -> None:
        """Pay every start-up cost, then open. A broken model file keeps the server closed."""
        if compile_kernels:
            compile_all()
        use_one_blas_thread()
        for name in self._settings.encoders:
            from reviewrank_service.models.encoder import load_encoder

            encoder = load_encoder(name)
            self._encoders[encoder.name] = encoder
        self._tend()
        threading.Thread(target=self._keep_tending, name="tending", daemon=True).start()

    def is_ready(self) -> bool:
        return self._gate.is_open and not self._stopping.is_set()

    def stop(self) -> None:
        """Turn unready, go on serving while callers learn of it, then finish what is under way."""
        self._stopping.set()
        self._health.enter_graceful_shutdown()
        log.info("draining")
        time.sleep(self._settings.drain_seconds)
        self._grpc.stop(self._settings.grace_seconds).wait()
        if self._http:
            self._http.shutdown()
            self._http.server_close()
        log.info("stopped")

    def _bind(self) -> int:
        settings = self._settings
        credentials = _credentials(settings)
        try:
            if credentials:
                return self._grpc.add_secure_port(settings.listen, credentials)
            return self._grpc.add_insecure_port(settings.listen)
        except RuntimeError:
            raise InvalidInput("--listen", f"cannot listen on {settings.listen}") from None

    def _keep_tending(self) -> None:
        while not self._stopping.wait(self._settings.reload_seconds):
            try:
                self._tend()
            except OSError as error:
                log.error("cannot read the model folder", extra={"cause": str(error)})

    def _tend(self) -> None:
        self._gate.cancel_idle(self._settings.idle_seconds)
        self._library.refresh()
        # Once open it stays open: a bad new file must not take every replica out at once.
        if self._library.complete and not self._gate.is_open:
            self._gate.is_open = True
            self._set_health(True)
            log.info("ready", extra={"listen": self.address, "metrics": self.metrics_address})

    def _set_health(self, serving: bool) -> None:
        status = health_pb2.HealthCheckResponse
        for service in (health.OVERALL_HEALTH, UNARY_SERVICE, STREAM_SERVICE):
            self._health.set(service, status.SERVING if serving else status.NOT_SERVING)


@contextmanager
def local_server(**settings: Any) -> Iterator[str]:
    """The address of a server in this process, on loopback. Kernels load as they are needed."""
    server = Server(Settings(**{"listen": "127.0.0.1:0", "grace_seconds": 0} | settings))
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


def _credentials(settings: Settings) -> grpc.ServerCredentials | None:
    if not (settings.tls_cert and settings.tls_key):
        return None
    try:
        # gRPC would only say that it cannot listen.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except ssl.SSLError:
        raise InvalidInput("--tls-cert", "it and --tls-key are not a matching PEM pair") from None
    authority = settings.tls_client_ca.read_bytes() if settings.tls_client_ca else None
    pair = settings.tls_key.read_bytes(), settings.tls_cert.read_bytes()
    return grpc.ssl_server_credentials([pair], authority, require_client_auth=authority is not None)
