"""`?wait=`: one query watches on behalf of every waiting request, and none holds a thread."""

import asyncio
from contextlib import suppress

from scalerel.app.storage.database import UNAVAILABLE
from scalerel.app.storage.queue import Queue

LONGEST_WAIT = 600
_INTERVAL = 0.05


class WaitingRoom:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._waiting: dict[asyncio.Event, str] = {}
        self._watcher: asyncio.Task | None = None

    async def until_finished(self, identifier: str, seconds: float) -> None:
        finished = asyncio.Event()
        self._waiting[finished] = identifier
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(finished.wait(), min(seconds, LONGEST_WAIT))
        finally:
            del self._waiting[finished]

    def release_all(self) -> None:
        for finished in self._waiting:
            finished.set()

    async def _watch(self) -> None:
        while asked := dict(self._waiting):
            try:
                unfinished = await asyncio.to_thread(self._queue.unfinished, set(asked.values()))
            except UNAVAILABLE:
                await asyncio.sleep(0.5)
                continue
            for finished, identifier in asked.items():
                if identifier not in unfinished:
                    finished.set()
            await asyncio.sleep(_INTERVAL)
