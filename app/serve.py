"""`scalerel serve`: the web process and its local workers."""

import errno
import logging
import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from scalerel.app.logs import configure_logging
from scalerel.app.services.dispatcher import Dispatcher
from scalerel.app.settings import Settings
from scalerel.app.storage.database import connect
from scalerel.app.storage.queue import Queue
from scalerel.app.storage.schema import upgrade
from scalerel.errors import InputError
from scalerel.worker.main import until_interrupted
from scalerel.worker.supervisor import Supervisor

log = logging.getLogger(__name__)
_MOST_DEFAULT_WORKERS = 8


def default_workers() -> int:
    """One for each core that this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_DEFAULT_WORKERS)


@contextmanager
def _only_server(settings: Settings) -> Iterator[None]:
    lock = FileLock(settings.private_file("server.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another scalerel server is using the data folder {settings.home}. Use that one, "
            "stop it, or set SCALEREL_HOME to another folder."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from None
    # Connections inherit this. Without it, an answer can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(host: str, port: int) -> str:
    shown = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"


def serve(host: str, port: int, workers: int | None, open_browser: bool) -> None:
    """Run until interrupted. Port 0 is any free one, and `workers` of None is one a core."""
    configure_logging()
    settings = Settings.load()
    workers = default_workers() if workers is None else workers
    with until_interrupted(), ExitStack() as running:
        running.enter_context(_only_server(settings))
        listener = running.enter_context(_listen(host, port))
        token = settings.access_token()
        engine = connect(settings)
        upgrade(engine)
        queue = Queue(engine, settings)
        log.info("Database: %s; local workers: %d", engine.url, workers)
        running.enter_context(Supervisor(queue, workers))
        dispatcher = running.enter_context(Dispatcher(queue, settings))

        # These take seconds to import, which the workers use to start.
        from scalerel.app.api.server import WebServer
        from scalerel.app.services.service import Service

        address = _address(host, listener.getsockname()[1])
        service = Service(engine, dispatcher, settings)
        WebServer(service, token, address, open_browser).run([listener])
