"""The tokens and the TLS files, which are read again while the server runs."""

import hmac
import logging
import ssl
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import grpc

from reviewrank_service.errors import InvalidInput
from reviewrank_service.rpc.settings import Settings

log = logging.getLogger(__name__)


class Credentials:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._headers = self._read_headers()
        self._pems: list[Any] = []
        self._certificate: grpc.ServerCertificateConfiguration | None = None
        self._context: ssl.SSLContext | None = None
        self._read_certificate()
        # Why the files as they are now cannot be used, if they cannot.
        self.fault = ""

    def accepts(self, header: str) -> bool:
        given, headers = header.encode(errors="replace"), self._headers
        return not headers or any(hmac.compare_digest(given, known) for known in headers)

    def for_grpc(self) -> grpc.ServerCredentials | None:
        """Each new connection gets the certificate of the moment."""
        if self._certificate is None:
            return None
        return grpc.dynamic_ssl_server_credentials(
            self._certificate,
            lambda: self._certificate,  # type: ignore[arg-type,return-value]
            require_client_authentication=self._settings.tls_client_ca is not None,
        )

    def for_http(self) -> ssl.SSLContext | None:
        """Likewise. OpenSSL calls back whether or not the client names a server."""
        if self._context:
            self._context.sni_callback = lambda it, *_: setattr(it, "context", self._context)
        return self._context

    def refresh(self) -> None:
        """A file that is broken, or half renewed, leaves the last good one in force."""
        faults = []
        for read in (self._refresh_headers, self._read_certificate):
            try:
                read()
            except (InvalidInput, OSError) as error:
                faults.append(str(error))
        if (fault := "; ".join(faults)) and fault != self.fault:
            log.error("credentials failed to load", extra={"cause": fault})
        self.fault = fault

    def _refresh_headers(self) -> None:
        if (headers := self._read_headers()) != self._headers:
            self._headers = headers
            log.info("tokens loaded")

    def _read_headers(self) -> list[bytes]:
        """Several tokens, one a line, so that one can be replaced without a gap."""
        if (path := self._settings.token_file) is None:
            return []
        tokens = [line.strip() for line in path.read_bytes().splitlines() if line.strip()]
        if not tokens:
            raise InvalidInput("--token-file", f"{path} is empty")
        return [b"Bearer " + token for token in tokens]

    def _read_certificate(self) -> None:
        settings = self._settings
        if not (settings.tls_cert and settings.tls_key):
            return
        paths = settings.tls_key, settings.tls_cert, settings.tls_client_ca
        while (pems := _contents(paths)) != self._pems:
            context = _checked_context(*paths)
            # What was checked must be what was read.
            if pems == _contents(paths):
                key, chain, authority = self._pems = pems
                pair, self._context = (key, chain), context
                self._certificate = grpc.ssl_server_certificate_configuration([pair], authority)
                log.info("certificate loaded")


def _contents(paths: Sequence[Path | None]) -> list[Any]:
    return [path and path.read_bytes() for path in paths]


def _checked_context(key: Path, chain: Path, authority: Path | None) -> ssl.SSLContext:
    """For HTTP, and as a trial for gRPC, which would only say that it cannot listen."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(chain, key, password="")
    except ssl.SSLError:
        raise InvalidInput("--tls-cert", "it and --tls-key are not a matching PEM pair") from None
    _check_key_type(chain)
    try:
        if authority:
            context.load_verify_locations(authority)
            context.verify_mode = ssl.CERT_REQUIRED
    except ssl.SSLError:
        raise InvalidInput("--tls-client-ca", "it holds no PEM certificate") from None
    # A resumed session would outlive the authority that admitted its client.
    context.options |= ssl.OP_NO_TICKET
    context.num_tickets = 0
    return context


def _check_key_type(chain: Path) -> None:
    """OpenSSL takes other keys too, with which gRPC's clients then fail every handshake."""
    from cryptography import x509

    try:
        certificate = x509.load_pem_x509_certificates(chain.read_bytes())[0]
        curve = getattr(certificate.public_key(), "curve", None)
    except ValueError:
        raise InvalidInput("--tls-cert", "its first certificate is malformed") from None
    rsa = certificate.public_key_algorithm_oid == x509.PublicKeyAlgorithmOID.RSAES_PKCS1_v1_5
    if not (rsa or (curve and curve.name in ("secp256r1", "secp384r1"))):
        raise InvalidInput("--tls-cert", "gRPC needs a key that is RSA, P-256 or P-384")
