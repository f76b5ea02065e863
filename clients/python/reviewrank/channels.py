"""gRPC channels to one server or to several replicas: whom they trust, and which goes next."""

import ipaddress
import itertools
import json
import os
import random
import re
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc

_OPTIONS = (
    ("grpc.max_receive_message_length", -1),
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 2000),
    ("grpc.keepalive_time_ms", 30_000),
    # The default of 30 s outlasts the retries, so a call would not find a replaced replica.
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
)
_SPREAD: dict[str, Any] = {"round_robin": {}}
_STAY: dict[str, Any] = {"pick_first": {"shuffleAddressList": True}}


@dataclass(frozen=True)
class Tls:
    """PEM files. Without `ca`, the system's authorities; the other two identify the client."""

    ca: Path | str | None = None
    certificate: Path | str | None = None
    key: Path | str | None = None
    # The name on the server's certificate, if it is not the host that is dialled.
    server_name: str = ""


class Channels:
    """Each address has its own, so that each certificate is checked against its own host."""

    def __init__(self, addresses: Sequence[str], tls: Tls | None) -> None:
        credentials = _credentials(tls) if tls else None
        name = tls.server_name if tls else ""
        self._spread = [_channel(address, _SPREAD, credentials, name) for address in addresses]
        self._staying = [_channel(address, _STAY, credentials, name) for address in addresses]
        self.all = *self._spread, *self._staying
        self._home = random.choice(self._staying)
        self._turns = itertools.count(random.randrange(len(addresses)))

    def in_order(self, stay: bool) -> list[grpc.Channel]:
        """Those to try for one call. With `stay`, first the replica that has cached its data."""
        turn = next(self._turns) % len(self._spread)
        spread = self._spread[turn:] + self._spread[:turn]
        return [self._home, *spread] if stay else spread

    def stay_with(self, channel: grpc.Channel) -> None:
        self._home = self._staying[self.all.index(channel) % len(self._staying)]

    def close(self) -> None:
        for channel in self.all:
            channel.close()


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower().rstrip(".") == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _is_local(target: str) -> bool:
    """Whether a gRPC target, such as "dns:///localhost:50051", names this machine."""
    if target.startswith(("unix:", "unix-abstract:")):
        return True
    first = re.sub(r"^(dns|ipv4|ipv6):(//[^/]*/)?/?", "", target).partition(",")[0]
    host = re.sub(r":\d+$", "", first).strip("[]")
    return is_loopback(host) or host in ("0.0.0.0", "::") or host.endswith(".localhost")


def _channel(
    target: str, balancing: dict[str, Any], credentials: grpc.ChannelCredentials | None, name: str
) -> grpc.Channel:
    options: list[tuple[str, Any]] = [
        *_OPTIONS,
        ("grpc.service_config", json.dumps({"loadBalancingConfig": [balancing]})),
        # gRPC would send even a call to this machine through https_proxy.
        ("grpc.enable_http_proxy", int(not _is_local(target))),
    ]
    if credentials is None:
        return grpc.insecure_channel(target, options)
    if name:
        options.append(("grpc.ssl_target_name_override", name))
    return grpc.secure_channel(target, credentials, options)


def _credentials(tls: Tls) -> grpc.ChannelCredentials:
    authorities, key, certificate = (
        Path(path).read_bytes() if path else None for path in (tls.ca, tls.key, tls.certificate)
    )
    if not (tls.ca or "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH" in os.environ):
        authorities = _system_authorities() or None
    return grpc.ssl_channel_credentials(authorities, key, certificate)


def _system_authorities() -> bytes:
    """Left to itself, gRPC trusts only a list that it ships with."""
    context = ssl.create_default_context()
    pems = [ssl.DER_cert_to_PEM_cert(der).encode() for der in context.get_ca_certs(True)]
    # OpenSSL reads its folder only on demand, so the context does not list those.
    if folder := ssl.get_default_verify_paths().capath:
        pems += [path.read_bytes() for path in Path(folder).glob("*.[0-9]") if path.is_file()]
    return b"\n".join(pems)
