"""gRPC's standard health and reflection services.

They need no token, so they have workers of their own and can never hold up a call.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

# Each takes a worker for as long as it is open, and tools such as grpcurl leave theirs open.
_MOST_REFLECTION_STREAMS = 12
_WORKERS = _MOST_REFLECTION_STREAMS + 4


class StandardServices:
    def __init__(self, server: grpc.Server, services: Sequence[str]) -> None:
        self._services = health.OVERALL_HEALTH, *services
        self._health = health.HealthServicer()
        self._reflection = reflection.ReflectionServicer(
            [*services, health.SERVICE_NAME, reflection.SERVICE_NAME]
        )
        self._pool = ThreadPoolExecutor(_WORKERS, thread_name_prefix="standard")
        self._watches: set[grpc.ServicerContext] = set()
        self._reflections: deque[grpc.ServicerContext] = deque()
        self._lock = threading.Lock()
        self._set(health_pb2.HealthCheckResponse.NOT_SERVING)
        methods = health_pb2_grpc.HealthServicer()
        methods.Check = self._apart(self._health.Check)
        methods.Watch = self._apart(self._watch, blocks=False)
        health_pb2_grpc.add_HealthServicer_to_server(methods, server)
        methods = reflection_pb2_grpc.ServerReflectionServicer()
        methods.ServerReflectionInfo = self._apart(self._reflect)
        reflection_pb2_grpc.add_ServerReflectionServicer_to_server(methods, server)

    def announce_ready(self) -> None:
        self._set(health_pb2.HealthCheckResponse.SERVING)

    def announce_draining(self) -> None:
        self._health.enter_graceful_shutdown()

    def end_streams(self) -> None:
        """They have no end of their own, so a graceful stop would wait for them in vain."""
        for context in (*self._watches.copy(), *self._reflections.copy()):
            context.cancel()

    def _set(self, status: Any) -> None:
        for service in self._services:
            self._health.set(service, status)

    def _apart(self, method: Callable[..., Any], blocks: bool = True) -> Any:
        handler: Any = partial(method)
        handler.experimental_thread_pool = self._pool
        handler.experimental_non_blocking = not blocks
        return handler

    def _watch(self, request: Any, context: grpc.ServicerContext, send: Any) -> None:
        self._watches.add(context)
        if not context.add_callback(lambda: self._watches.discard(context)):
            self._watches.discard(context)
        self._health.Watch(request, context, send)

    def _reflect(self, requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
        with self._lock:
            self._reflections = deque(c for c in self._reflections if c.is_active())
            self._reflections.append(context)
            if len(self._reflections) > _MOST_REFLECTION_STREAMS:
                self._reflections.popleft().cancel()
        return self._reflection.ServerReflectionInfo(requests, context)
