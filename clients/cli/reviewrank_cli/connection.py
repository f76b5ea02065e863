"""Reaches the service: the server that the user names, or one started inside this process."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewrank_cli.options import INPUT_FILE, gathered

if TYPE_CHECKING:
    from reviewrank import Client


@dataclass(frozen=True)
class Server:
    address: str | None = None
    token_file: Path | None = None
    tls: bool = False
    tls_ca: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    tls_server_name: str = ""
    encoder: str | None = None

    @contextmanager
    def connect(self) -> Iterator["Client"]:
        from reviewrank import Client, Tls

        if self.address is None:
            from reviewrank_service.rpc.embedded import embedded_client

            with embedded_client((self.encoder,) if self.encoder else ()) as client:
                yield client
            return
        if (self.tls_cert is None) != (self.tls_key is None):
            raise click.UsageError("--tls-cert and --tls-key go together")
        tls = None
        if self.tls or self.tls_ca or self.tls_cert or self.tls_server_name:
            tls = Tls(self.tls_ca, self.tls_cert, self.tls_key, self.tls_server_name)
        token = self.token_file.read_text("utf-8-sig").strip() if self.token_file else None
        with Client(self.address, token=token, tls=tls) as client:
            yield client


_CONNECTION = (
    click.option(
        "--server",
        "address",
        metavar="HOST:PORT",
        help="A running server. Without it, everything stays in this process.",
    ),
    click.option("--token-file", type=INPUT_FILE, help="A file that holds the server's token."),
    click.option("--tls", is_flag=True, help="Use TLS, trusting the system's authorities."),
    click.option("--tls-ca", type=INPUT_FILE, help="Use TLS, trusting this authority (PEM)."),
    click.option("--tls-cert", type=INPUT_FILE, help="This client's certificate (PEM)."),
    click.option("--tls-key", type=INPUT_FILE, help="This client's private key (PEM)."),
    click.option(
        "--tls-server-name",
        metavar="NAME",
        default="",
        help="The name on the server's certificate, if it is not the host.",
    ),
)
_ENCODER = click.option(
    "--encoder",
    metavar="NAME",
    help="A sentence encoder for short answers: minilm, multilingual, a hub name or a folder. "
    "Needs the `encoder` extra.",
)

connection_options = gathered("server", Server, *_CONNECTION)
server_options = gathered("server", Server, _ENCODER, *_CONNECTION)
