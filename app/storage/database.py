"""Connecting to SQLite or Postgres, and what differs between the two."""

import errno
import sqlite3
from typing import Any

from sqlalchemy import (
    URL,
    ColumnElement,
    Double,
    Engine,
    Table,
    create_engine,
    event,
    literal_column,
    make_url,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from scalerel.app.settings import Settings
from scalerel.errors import InputError

# The database is away, busy or full, so that the same statement may work later.
UNAVAILABLE = (OperationalError, InterfaceError, PoolTimeoutError)
DISK_FULL = (
    "The server's disk is full, so nothing new can be stored. Earlier results are safe. "
    "Free some space, then try again."
)


def connect(settings: Settings) -> Engine:
    if settings.database_url is None:
        url = URL.create("sqlite", database=str(settings.private_file("scalerel.sqlite")))
    else:
        try:
            url = make_url(settings.database_url)
        except (ArgumentError, ValueError):
            raise InputError("The setting SCALEREL_DATABASE_URL is not a valid URL.") from None
    shared: dict[str, Any] = {"pool_size": 10, "max_overflow": 20, "hide_parameters": True}
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": 30}, **shared)
        event.listen(engine, "connect", _tune_sqlite)
        return engine
    # Without these, a database that vanishes from the network blocks for many minutes.
    timeouts = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 30_000}
    url = url.set(drivername="postgresql+psycopg")
    return create_engine(url, connect_args=timeouts, pool_pre_ping=True, **shared)


def _tune_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    if connection.execute("PRAGMA page_count").fetchone() == (0,):
        connection.execute("PRAGMA auto_vacuum = FULL")
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA journal_size_limit = 16000000")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")


def now(engine: Engine) -> ColumnElement[float]:
    """The database's clock, since those of the machines around it may differ."""
    if engine.dialect.name == "sqlite":
        return literal_column("((julianday('now') - 2440587.5) * 86400)", Double)
    return literal_column("extract(epoch from clock_timestamp())", Double)


def upsert(engine: Engine, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if engine.dialect.name == "sqlite" else postgresql.insert(table)


def is_disk_full(error: BaseException | None) -> bool:
    if error is None:
        return False
    return (
        getattr(error, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
        or getattr(error, "sqlstate", None) == "53100"
        or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or is_disk_full(error.__cause__)
    )
