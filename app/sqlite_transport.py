"""The embedded broker: Celery's messages in a SQLite file.

Kombu's own SQLAlchemy transport keeps every message for ever, and takes the write lock on each
poll. A poll here is one read, cheap enough to repeat every few milliseconds.
"""

import json
import sqlite3
from functools import cached_property
from queue import Empty
from typing import Any

from kombu.transport import virtual


class Channel(virtual.Channel):
    @cached_property
    def _file(self) -> sqlite3.Connection:
        path = self.connection.client.transport_options["path"]
        file = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
        file.execute("PRAGMA journal_mode = WAL")
        file.execute("PRAGMA synchronous = NORMAL")
        file.execute("CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, queue, body)")
        return file

    def _put(self, queue: str, message: Any, **_options: Any) -> None:
        self._file.execute("INSERT INTO messages VALUES (NULL, ?, ?)", (queue, json.dumps(message)))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        oldest = "SELECT id, body FROM messages WHERE queue = ? ORDER BY id LIMIT 1"
        while found := self._file.execute(oldest, (queue,)).fetchall():
            take = self._file.execute("DELETE FROM messages WHERE id = ? AND body = ?", found[0])
            if take.rowcount:
                return json.loads(found[0][1])
        raise Empty

    def _size(self, queue: str) -> int:
        count = self._file.execute("SELECT count(*) FROM messages WHERE queue = ?", (queue,))
        return count.fetchall()[0][0]

    def _purge(self, queue: str) -> int:
        return self._file.execute("DELETE FROM messages WHERE queue = ?", (queue,)).rowcount


class Transport(virtual.Transport):
    Channel = Channel
    polling_interval = 0.015
    driver_type = "sql"
    driver_name = "sqlite3"
    connection_errors: Any = (*virtual.Transport.connection_errors, sqlite3.OperationalError)
