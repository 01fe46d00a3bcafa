"""`scalerel worker`: one more worker, on any machine that reaches the database and the broker."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from scalerel.app.logs import configure_logging
from scalerel.app.settings import Settings
from scalerel.app.storage.database import connect
from scalerel.app.storage.queue import Queue
from scalerel.app.storage.schema import await_schema
from scalerel.worker.supervisor import Supervisor


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Leave the block quietly on Ctrl-C or SIGTERM."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


def run_worker() -> None:
    configure_logging()
    settings = Settings.load()
    engine = connect(settings)
    with until_interrupted():
        await_schema(engine)
        with Supervisor(Queue(engine, settings), 1) as supervisor:
            supervisor.wait()
