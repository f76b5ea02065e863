"""The plain HTTP port: /metrics, /healthz and /readyz. It shares no workers with gRPC."""

import socket
import threading
from collections.abc import Callable, Iterable
from socketserver import TCPServer, ThreadingMixIn
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from prometheus_client import CollectorRegistry, make_wsgi_app


class _Handler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


def serve_probes(
    host: str, port: int, registry: CollectorRegistry, is_ready: Callable[[], bool]
) -> WSGIServer:
    metrics = make_wsgi_app(registry)

    def application(request: dict[str, Any], respond: Callable[..., Any]) -> Iterable[bytes]:
        path = request["PATH_INFO"]
        if path == "/metrics":
            return list(metrics(request, respond))
        status = "200 OK" if path in ("/healthz", "/readyz") else "404 Not Found"
        if path == "/readyz" and not is_ready():
            status = "503 Service Unavailable"
        respond(status, [("Content-Type", "text/plain")])
        return [status.encode()]

    class Server(ThreadingMixIn, WSGIServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        daemon_threads = True
        request_queue_size = 128

        def server_bind(self) -> None:
            """Without the standard look-up of the host's name, which can take seconds."""
            TCPServer.server_bind(self)
            self.server_name, self.server_port = host, self.socket.getsockname()[1]
            self.setup_environ()

        def handle_error(self, request: Any, client_address: Any) -> None:
            """A prober that hangs up is no news."""

    server = make_server(host, port, application, Server, _Handler)
    threading.Thread(target=server.serve_forever, args=(0.1,), name="probes", daemon=True).start()
    return server
