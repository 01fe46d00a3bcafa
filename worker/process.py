"""One worker process: Celery's consumer with the science stack loaded, on one core.

Jobs run in this process itself, so compiled models stay warm. Celery's pools and time limits are
not used, since they cannot interrupt a compiled loop; `Monitor` does that.
"""

import logging
import os
import sys
import threading

from scalerel.app.broker import TASK, create_celery
from scalerel.app.logs import configure_logging
from scalerel.app.settings import Settings
from scalerel.app.storage.database import connect
from scalerel.app.storage.queue import Queue
from scalerel.worker.monitor import Monitor

log = logging.getLogger("scalerel.worker")


def _exit_with_supervisor(queue: Queue, worker_id: str) -> None:
    try:
        os.read(sys.stdin.fileno(), 1)
        # A database that hangs must not keep an orphan alive.
        threading.Timer(3, os._exit, [0]).start()
        queue.check_out(worker_id)
    finally:
        os._exit(0)


def main(worker_id: str) -> None:
    configure_logging()
    settings = Settings.load()
    engine = connect(settings)
    queue = Queue(engine, settings)
    threading.Thread(target=_exit_with_supervisor, args=(queue, worker_id), daemon=True).start()
    monitor = Monitor(queue, worker_id, settings)
    monitor.start()

    # These take seconds to import, during which the heartbeat already runs.
    from scalerel.runtime import warm_up
    from scalerel.worker.rehearsal import rehearse
    from scalerel.worker.runner import Runner

    warm_up()
    rehearse(queue)
    runner = Runner(engine, queue, monitor, worker_id)
    celery = create_celery(settings)

    @celery.task(name=TASK)
    def run_next_job() -> None:
        runner.run_next()

    celery.set_current()
    celery.WorkController(
        pool_cls="solo",
        concurrency=1,
        hostname=worker_id,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        ready_callback=lambda _consumer: log.info("Worker ready"),
    ).start()
    sys.exit("The worker's consumer stopped.")


if __name__ == "__main__":
    main(sys.argv[1])
