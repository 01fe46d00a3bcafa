"""The services, put together."""

import shutil

from sqlalchemy import Engine

from scalerel.app.services.campaigns import Campaigns
from scalerel.app.services.catalogues import Catalogues
from scalerel.app.services.comparisons import Comparisons
from scalerel.app.services.dispatcher import Dispatcher
from scalerel.app.services.fits import Fits
from scalerel.app.services.views import Health
from scalerel.app.services.waiting import WaitingRoom
from scalerel.app.services.work import Backend
from scalerel.app.settings import Settings
from scalerel.app.storage.catalogues import CatalogueStore
from scalerel.app.storage.database import DISK_FULL, UNAVAILABLE
from scalerel.app.storage.jobs import JobStore
from scalerel.app.storage.loader import Loader
from scalerel.app.storage.queue import Queue

DATABASE_DOWN = "The database does not answer. Nothing is lost; try again when it is back."
_LEAST_SPACE = 2**20


class Service:
    def __init__(self, engine: Engine, dispatcher: Dispatcher, settings: Settings) -> None:
        self._settings = settings
        self._dispatcher = dispatcher
        self._queue = Queue(engine, settings)
        store, jobs = CatalogueStore(engine), JobStore(engine)
        loader = Loader(store, jobs)
        self.catalogues = Catalogues(store, loader)
        backend = Backend(
            self.catalogues, jobs, loader, self._queue, settings.max_queued, dispatcher.wake
        )
        self.fits = Fits(backend)
        self.comparisons = Comparisons(backend)
        self.campaigns = Campaigns(backend)
        self.waiting = WaitingRoom(self._queue)

    def health(self) -> Health:
        broker = self._dispatcher.broker_alive
        try:
            database, workers, counts = True, self._queue.live_workers(), self._queue.counts()
        except UNAVAILABLE:
            database, workers, counts = False, 0, {"queued": 0, "running": 0}
        message = None
        if self._is_out_of_space():
            message = DISK_FULL
        elif not database:
            message = DATABASE_DOWN
        elif not broker:
            message = "The broker does not answer. Fits are accepted, and start when it is back."
        elif not workers:
            message = "No worker is running, so fits wait. Start one with: scalerel worker"
        return Health(
            status="down" if not (database and broker) else "degraded" if message else "ok",
            database=database,
            broker=broker,
            workers=workers,
            message=message,
            **counts,
        )

    def _is_out_of_space(self) -> bool:
        embedded = self._settings.database_url is None
        return embedded and shutil.disk_usage(self._settings.home).free < _LEAST_SPACE
