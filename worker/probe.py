"""A container's health check: exits with 0 if a worker on this host has a recent heartbeat."""

import sys

from scalerel.app.settings import Settings
from scalerel.app.storage.database import connect
from scalerel.app.storage.queue import Queue
from scalerel.worker.supervisor import THIS_HOST

if __name__ == "__main__":
    settings = Settings.load()
    if not Queue(connect(settings), settings).live_workers(THIS_HOST):
        sys.exit("No worker on this host has a recent heartbeat.")
