"""POST /v1/<Call>, with messages in protobuf's JSON form."""

import json
import time
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from typing import Any

from google.protobuf import json_format

from reviewrank.channels import is_loopback
from reviewrank.transport import UNARY_SERVICE, message_type
from reviewrank_service.memory import release, reserve
from reviewrank_service.rpc.calls import Calls, methods_of
from reviewrank_service.rpc.http_server import Exchange
from reviewrank_service.rpc.interceptor import REQUEST_ID_KEY, Call, Interceptor
from reviewrank_service.rpc.messages import encoded, from_json
from reviewrank_service.rpc.statuses import Refusal

# One message, or a stream of them with one on each line. A web page can send neither unasked.
_JSON, _LINES = "application/json", "application/x-ndjson"
_OPENAPI = "/v1/openapi.json"


class HttpHandlers:
    """With `only_local`, a request must name this machine as its host."""

    def __init__(
        self, calls: Calls, interceptor: Interceptor, message_bytes: int, only_local: bool
    ) -> None:
        self._calls, self._interceptor = calls, interceptor
        self._message_bytes, self._only_local = message_bytes, only_local
        self._names = {f"/v1/{name}": name for name in methods_of(UNARY_SERVICE)}

    def __call__(self, exchange: Exchange) -> None:
        request = exchange.request
        try:
            if request.method == "POST" and (name := self._names.get(request.path)):
                with self._interceptor.intercept(name, exchange, request.headers) as call:
                    body = self._answer(name, exchange, call)
                exchange.send(200, body, {REQUEST_ID_KEY: call.request_id})
                return
            self._refuse_web_pages(exchange)
            if (request.method, request.path) != ("GET", _OPENAPI):
                raise Refusal("UNKNOWN_CALL", f"calls are POST /v1/<Call>; see GET {_OPENAPI}")
            exchange.send(200, files(__package__).joinpath("openapi.json").read_bytes(), {})
        except Refusal as refusal:
            refusal.request_id = refusal.request_id or self._interceptor.request_id(request.headers)
            headers = {REQUEST_ID_KEY: refusal.request_id}
            headers |= {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}.get(
                refusal.http_status, {}
            )
            exchange.send(refusal.http_status, _as_json(refusal.status()), headers)

    def _answer(self, name: str, exchange: Exchange, call: Call) -> bytes:
        request = exchange.request
        self._refuse_web_pages(exchange)
        compressed = request.headers.get("content-encoding", "identity") != "identity"
        if request.content_type not in (_JSON, _LINES) or compressed:
            cause = f"send Content-Type: {_JSON} or {_LINES}, with no Content-Encoding"
            raise Refusal("UNSUPPORTED_MEDIA_TYPE", cause)
        parse = partial(_parsed, message_type(name, "Request"))
        messages = (
            message
            for text in self._texts(exchange, call, request.content_type == _LINES)
            for message in from_json(text, parse)
        )
        reply, packed = self._calls.whole(name, messages)
        return _as_json(encoded(reply, message_type(name, "Response"), packed, as_json=True))

    def _refuse_web_pages(self, exchange: Exchange) -> None:
        """Browsers name the page's origin in every POST, even once DNS has made it look local."""
        headers = exchange.request.headers
        if "origin" in headers:
            raise Refusal("BROWSER_REFUSED", "web pages may not call this server: Origin is set")
        host = headers.get("host", "localhost")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if self._only_local and not is_loopback(name):
            raise Refusal("BROWSER_REFUSED", "Host must be localhost or a loopback address")

    def _texts(self, exchange: Exchange, call: Call, in_lines: bool) -> Iterator[bytearray]:
        """The body, or each of its lines that is not blank."""
        if not in_lines:
            self._check_size(exchange.request.content_length or 0)
        text, ended = bytearray(), False
        while not ended:
            call.waiting_since = time.monotonic()
            piece = exchange.read()
            call.waiting_since, ended = None, not piece
            parts = piece.split(b"\n") if in_lines else [piece]
            for number, part in enumerate(parts, start=1):
                self._check_size(len(text) + len(part))
                reserve(len(part))
                text += part
                if ended or number < len(parts):
                    if text and not text.isspace():
                        yield text
                    release(len(text))
                    text = bytearray()

    def _check_size(self, size: int) -> None:
        if size > self._message_bytes:
            cause = (
                f"a message is past the limit of {self._message_bytes:,} bytes "
                f"(--max-message-bytes); send it as several lines of {_LINES}"
            )
            raise Refusal("MESSAGE_TOO_LARGE", cause)


def _parsed(kind: Any, text: bytearray) -> Any:
    try:
        content = text.decode("utf-8-sig")
        if not content.lstrip().startswith("{"):
            raise json_format.ParseError("the message must be a JSON object")
        return json_format.Parse(content, kind())
    except (json_format.ParseError, UnicodeDecodeError) as error:
        raise Refusal("MALFORMED_MESSAGE", str(error)) from None


def _as_json(message: Any) -> bytes:
    return json.dumps(json_format.MessageToDict(message), separators=(",", ":")).encode()
