"""reviewrank serve"""

import dataclasses
import signal
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from reviewrank_service.limits import Limits
from reviewrank_service.rpc.settings import Settings

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_LIMITS = dataclasses.fields(Limits)


def _option(flag: str, *names: str, **settings: Any) -> Callable[[Any], Any]:
    variable = "REVIEWRANK_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_default=True, **settings)


def _seconds(name: str, meaning: str, least: float = 0) -> Callable[[Any], Any]:
    default, kind = getattr(Settings, f"{name}_seconds"), click.FloatRange(least, 1e6)
    return _option(f"--{name}-seconds", type=kind, default=default, metavar="N", help=meaning)


def _limit_options(function: Any) -> Any:
    for limit in reversed(_LIMITS):
        flag, what = "--" + limit.name.replace("_", "-"), limit.metadata["what"]
        option = _option(
            flag,
            type=click.IntRange(min(limit.default, 1)),
            default=limit.default,
            help=f"Most {what}.",
        )
        function = option(function)
    return function


@click.command("serve")
@_option("--listen", default=Settings.listen, metavar="HOST:PORT", help="Where gRPC listens.")
@_option(
    "--http-listen",
    default="",
    metavar="HOST:PORT",
    help="Where the same calls are served as JSON over HTTP. Default: nowhere.",
)
@_option(
    "--metrics-listen",
    default="127.0.0.1:9464",
    metavar="HOST:PORT",
    help="Where /metrics, /healthz and /readyz are served, over plain HTTP. Empty: nowhere.",
)
@_option(
    "--models",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of NAME.model files, which is watched for changes.",
)
@_option(
    "--trust-joblib", is_flag=True, help="Also load NAME.joblib files, which can run any code."
)
@_option(
    "--encoder",
    "encoders",
    multiple=True,
    metavar="NAME",
    help="A sentence encoder to offer: minilm, multilingual, a hub name or a folder.",
)
@_option("--tls-cert", type=_FILE, help="The server's certificate chain (PEM).")
@_option("--tls-key", type=_FILE, help="Its private key (PEM).")
@_option("--tls-client-ca", type=_FILE, help="Require client certificates from this authority.")
@_option("--token-file", type=_FILE, help="Require one of these bearer tokens, one a line.")
@_option(
    "--allow-insecure",
    is_flag=True,
    help="Listen beyond loopback without TLS or authentication, as behind a mesh.",
)
@_seconds("drain", "After SIGTERM: serve on, but unready.")
@_seconds("grace", "Then: the longest wait for calls under way.")
@_seconds("reload", "Between looks at the models, the tokens and the TLS files.", least=0.01)
@_seconds("idle", "Cancel a call whose caller is silent this long.", least=0.01)
@_option("--log-level", type=click.Choice(["info", "warning", "error"]), default="info")
@_limit_options
def command(log_level: str, **options: Any) -> None:
    """Run the service.

    Each option can also come from the environment: --max-rows from REVIEWRANK_MAX_ROWS, and so on.
    """
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())

    from reviewrank_service.rpc.logs import log_as_json
    from reviewrank_service.rpc.process import share_one_heap

    limits = Limits(**{limit.name: options.pop(limit.name) for limit in _LIMITS})
    settings = Settings(limits=limits, **options)
    share_one_heap()
    log_as_json(log_level)

    from reviewrank_service.rpc.server import Server

    server = Server(settings)
    try:
        server.load()
        # A signal may reach another thread, which would not end a wait without a timeout.
        while not stop.wait(0.2):
            pass
    finally:
        # A second Ctrl-C does not wait for calls.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        server.stop()
