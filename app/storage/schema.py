"""Bringing a database to this release's schema."""

import logging
import time
from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Engine
from sqlalchemy.exc import DatabaseError

from scalerel.app.logs import first_line
from scalerel.app.storage.database import DISK_FULL, UNAVAILABLE, is_disk_full
from scalerel.errors import InputError

log = logging.getLogger(__name__)
_POSTGRES_LOCK = 0x5CA1E


def _configuration() -> Config:
    configuration = Config()
    folder = str(files("scalerel.migrations"))
    configuration.set_main_option("script_location", folder.replace("%", "%%"))
    return configuration


def is_current(engine: Engine) -> bool:
    scripts = ScriptDirectory.from_config(_configuration())
    with engine.connect() as connection:
        revision = MigrationContext.configure(connection).get_current_revision()
    if revision not in (None, *(script.revision for script in scripts.walk_revisions())):
        raise InputError("The database was written by a newer scalerel. Upgrade to open it.")
    return revision == scripts.get_current_head()


def upgrade(engine: Engine) -> None:
    """Apply what is missing, in one transaction."""
    try:
        if not is_current(engine):
            _apply_revisions(engine)
    except DatabaseError as error:
        if is_disk_full(error):
            raise InputError(DISK_FULL) from None
        raise InputError(
            f"The database {engine.url} cannot be opened: {first_line(error)}"
        ) from None


def _apply_revisions(engine: Engine) -> None:
    with engine.connect() as connection:
        if engine.dialect.name == "sqlite":
            # With foreign keys on, rebuilding a table would delete the rows that depend on it.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_POSTGRES_LOCK})")
        configuration = _configuration()
        configuration.attributes["connection"] = connection
        command.upgrade(configuration, "head")
        connection.commit()
    engine.dispose()


def await_schema(engine: Engine) -> None:
    """Wait until `scalerel serve` has set the database up."""
    reported = None
    while True:
        try:
            if is_current(engine):
                return
            cause = "`scalerel serve` has not set it up for this release yet"
        except UNAVAILABLE as error:
            cause = first_line(error)
        if cause != reported:
            log.warning("Waiting for the database %s: %s", engine.url, cause)
            reported = cause
        time.sleep(1)
