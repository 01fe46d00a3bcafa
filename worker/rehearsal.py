"""What an idle worker does first, so that a user's first fit does not wait for compiling."""

import logging

import scalerel
from scalerel.app.logs import first_line
from scalerel.app.storage.queue import Queue
from scalerel.worker.monitor import JobStopped

log = logging.getLogger(__name__)


def rehearse(queue: Queue) -> None:
    """Fit a simulated catalogue without a break and with one, but give way to any real job."""

    def give_way(*_progress: object) -> None:
        if queue.counts()["queued"]:
            raise JobStopped

    try:
        give_way()
        catalogue = scalerel.read(scalerel.simulate(model="3"))
        for model in ("0", "7"):
            scalerel.fit(catalogue, model=model, selection={"x_min": 1}, progress=give_way)
    except JobStopped:
        pass
    except Exception as error:
        log.warning("The worker starts cold: %s", first_line(error))
