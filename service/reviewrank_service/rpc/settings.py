"""How a server is set up, and the refusal to start one that is unsafe."""

from dataclasses import dataclass
from pathlib import Path

from reviewrank.channels import is_loopback
from reviewrank_service.errors import InvalidInput
from reviewrank_service.limits import Limits


@dataclass(frozen=True)
class Settings:
    listen: str = "127.0.0.1:50051"
    # Empty: no JSON over HTTP.
    http_listen: str = ""
    # Empty: no metrics and no HTTP probes.
    metrics_listen: str = ""
    models: Path | None = None
    trust_joblib: bool = False
    encoders: tuple[str, ...] = ()
    tls_cert: Path | None = None
    tls_key: Path | None = None
    tls_client_ca: Path | None = None
    token_file: Path | None = None
    allow_insecure: bool = False
    drain_seconds: float = 0.0
    grace_seconds: float = 30.0
    reload_seconds: float = 2.0
    idle_seconds: float = 300.0
    limits: Limits = Limits()
    # False: a call is never refused, nor kept waiting, for an estimate of its memory.
    strict_memory: bool = True

    def __post_init__(self) -> None:
        if self.metrics_listen:
            split_address(self.metrics_listen, "--metrics-listen")
        if bool(self.tls_cert) != bool(self.tls_key) or (self.tls_client_ca and not self.tls_cert):
            raise InvalidInput("--tls-cert", "TLS needs both --tls-cert and --tls-key")
        if not self.listen.startswith("unix:"):
            self._check_guarded(self.listen, "--listen")
        if self.http_listen:
            self._check_guarded(self.http_listen, "--http-listen")

    def _check_guarded(self, address: str, option: str) -> None:
        host, _ = split_address(address, option)
        guarded = self.tls_cert and (self.token_file or self.tls_client_ca)
        if not (guarded or self.allow_insecure or is_loopback(host)):
            raise InvalidInput(
                option,
                f"{address} is not loopback, so it needs --tls-cert and --tls-key, with "
                "--token-file or --tls-client-ca. Behind a mesh that does both, pass "
                "--allow-insecure",
            )


def split_address(address: str, option: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    bare_ipv6 = ":" in host and not host.startswith("[")
    if not host or bare_ipv6 or not port.isdecimal() or int(port) > 65535:
        raise InvalidInput(option, f"{address!r} is not HOST:PORT or [IPv6]:PORT")
    return host.strip("[]"), int(port)
