"""The HTTP port: an event loop of its own, which hands each call to a worker thread."""

import asyncio
import socket
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

from aiohttp import web
from aiohttp.http import HttpProcessingError

from reviewrank_service.parallel import Abandoned
from reviewrank_service.rpc.credentials import Credentials

Result = TypeVar("Result")

_PIECE_BYTES = 1 << 18
_KEEP_ALIVE_SECONDS = 75


class Exchange:
    """A request and its response, for a worker thread. It is a Context, as gRPC's calls have."""

    def __init__(self, request: web.BaseRequest, closing: threading.Event) -> None:
        self.request, self.response = request, web.Response()
        self._loop, self._closing = asyncio.get_running_loop(), closing
        self._expects_continue = request.headers.get("expect", "").lower() == "100-continue"
        self.callbacks: list[Callable[[], None]] = []

    def is_active(self) -> bool:
        transport = self.request.transport
        return transport is not None and not transport.is_closing()

    def time_remaining(self) -> float:
        return float("inf")

    def cancel(self) -> None:
        if transport := self.request.transport:
            self._loop.call_soon_threadsafe(transport.abort)

    def add_callback(self, callback: Callable[[], None]) -> bool:
        """It runs once the response has been sent."""
        self.callbacks.append(callback)
        return True

    def read(self) -> bytes:
        """Some more of the body, or nothing at its end."""
        return self._run(self._read())

    def send(self, status: int, body: bytes, headers: dict[str, str]) -> None:
        """A long body keeps this thread, and so its memory's reservation, until it has left."""
        is_long = len(body) > _PIECE_BYTES
        self.response = web.Response(
            body=None if is_long else body,
            status=status,
            headers=headers | {"Content-Length": str(len(body))},
            content_type="application/json",
        )
        if self._closing.is_set():
            self.response.force_close()
        if is_long:
            with suppress(Abandoned):
                self._run(self._write(body))

    async def _read(self) -> bytes:
        # Only now, so that a call that is refused sends no body.
        if self._expects_continue:
            self._expects_continue = False
            await self.request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        return await self.request.content.read(_PIECE_BYTES)

    async def _write(self, body: bytes) -> None:
        await self.response.prepare(self.request)
        for start in range(0, len(body), _PIECE_BYTES):
            await self.response.write(body[start : start + _PIECE_BYTES])
        await self.response.write_eof()

    def _run(self, step: Coroutine[Any, Any, Result]) -> Result:
        future = asyncio.run_coroutine_threadsafe(step, self._loop)
        try:
            while True:
                with suppress(TimeoutError):
                    return future.result(0.2)
                if not self.is_active():
                    raise Abandoned
        except (OSError, web.RequestPayloadError, HttpProcessingError):
            raise Abandoned from None
        finally:
            future.cancel()


class HttpServer:
    def __init__(
        self,
        address: tuple[str, int],
        handle: Callable[[Exchange], None],
        credentials: Credentials,
        workers: int,
    ) -> None:
        family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
        listener = socket.create_server(address, family=family)
        self.port = listener.getsockname()[1]
        self._handle, self._pool = handle, ThreadPoolExecutor(workers, thread_name_prefix="http")
        self._exchanges: set[Exchange] = set()
        # Once set, each response ends its connection, so that callers move to another replica.
        self.closing = threading.Event()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._run_loop, name="http", daemon=True).start()
        self._run(self._start(listener, credentials))

    def stop_listening(self) -> None:
        self._run(self._site.stop())

    def stop(self, deadline: float) -> None:
        """Calls that are still under way at the deadline, in monotonic seconds, are cut off."""
        while self._exchanges and time.monotonic() < deadline:
            time.sleep(0.02)
        for exchange in self._exchanges.copy():
            exchange.cancel()
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._pool.shutdown(wait=False)

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop().run_forever()

    async def _start(self, listener: socket.socket, credentials: Credentials) -> None:
        server = web.Server(
            self._answer,
            access_log=None,
            auto_decompress=False,
            keepalive_timeout=_KEEP_ALIVE_SECONDS,
        )
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        self._site = web.SockSite(self._runner, listener, ssl_context=credentials.for_http())
        await self._site.start()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        exchange = Exchange(request, self.closing)
        self._exchanges.add(exchange)
        try:
            await self._loop.run_in_executor(self._pool, copy_context().run, self._work, exchange)
        finally:
            self._exchanges.discard(exchange)
        return exchange.response

    def _work(self, exchange: Exchange) -> None:
        try:
            self._handle(exchange)
        finally:
            while exchange.callbacks:
                exchange.callbacks.pop()()

    def _run(self, step: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(step, self._loop).result()
