"""The server that a command starts for itself, which no other user can reach."""

import os
import secrets
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from reviewrank import Client
from reviewrank_service.limits import Limits
from reviewrank_service.rpc.server import local_server

# A socket's whole path must fit in about 100 bytes.
_LONGEST_FOLDER = 60
_WEEK_SECONDS = 7 * 24 * 3600
# These guard a shared server's memory. Here the machine's own is the limit.
_SIZES = (
    "request_bytes",
    "collection_bytes",
    "cache_bytes",
    "rows",
    "cells",
    "examples",
    "model_bytes",
)
_LIMITS = Limits(**{f"max_{size}": sys.maxsize for size in _SIZES})


@contextmanager
def embedded_client(encoders: tuple[str, ...] = ()) -> Iterator[Client]:
    """A client of a server in this process, on a socket in a folder that only this user opens."""
    has_sockets = os.name == "posix"
    too_long = has_sockets and len(os.fsencode(tempfile.gettempdir())) > _LONGEST_FOLDER
    with tempfile.TemporaryDirectory(prefix="reviewrank-", dir="/tmp" if too_long else None) as at:
        # Windows gets a port, which the token alone guards.
        listen = f"unix:{quote(at)}/socket" if has_sockets else "127.0.0.1:0"
        token_file, token = Path(at, "token"), secrets.token_hex()
        token_file.write_text(token)
        with (
            local_server(
                listen=listen,
                token_file=token_file,
                encoders=encoders,
                limits=_LIMITS,
                strict_memory=False,
            ) as address,
            Client(address, token=token, timeout=_WEEK_SECONDS) as client,
        ):
            yield client
