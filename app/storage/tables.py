"""The tables. A change here needs a revision in migrations/versions."""

import secrets
from typing import Literal

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

Status = Literal["queued", "running", "completed", "failed", "cancelled"]
BatchKind = Literal["comparison", "campaign"]
UNFINISHED = ("queued", "running")

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


def new_id() -> str:
    return secrets.token_hex(8)


# Times are seconds since 1970. Large values have tables of their own, because SQLite
# rewrites a whole row on every update.

files = Table(
    "files",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

catalogues = Table(
    "catalogues",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("filename", Text, nullable=False),
    Column("file", ForeignKey("files.sha256"), nullable=False),
    Column("readme", ForeignKey("files.sha256")),
    Column("table", JSON),
    Column("rows", Integer, nullable=False),
    Column("simulated", Boolean, nullable=False),
    # The confirmed columns by relation, the latest last.
    Column("mappings", JSON, nullable=False),
)

batches = Table(
    "batches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("catalogue_id", ForeignKey("catalogues.id"), nullable=False, index=True),
    Column("request", JSON),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("created", Double, nullable=False, index=True),
    Column("catalogue_id", ForeignKey("catalogues.id"), nullable=False, index=True),
    Column("batch_id", ForeignKey("batches.id", ondelete="CASCADE"), index=True),
    Column("position", Integer, nullable=False),
    # Workers take the lowest turn first.
    Column("turn", Integer, nullable=False),
    Column("model", Text, nullable=False),
    Column("subsample", Text),
    Column("status", Text, nullable=False),
    Column("progress", Double, nullable=False),
    Column("stage", Text),
    Column("error", Text),
    Column("attempts", Integer, nullable=False),
    Column("worker_id", Text),
    Column("heartbeat", Double),
    Column("n", Integer),
    Column("converged", Boolean),
    Column("request", JSON),
    Index("ix_jobs_queue", "status", "turn", "created"),
)

# The finished fits that a batch starts from.
uses = Table(
    "uses",
    metadata,
    Column("batch_id", ForeignKey("batches.id", ondelete="CASCADE"), primary_key=True),
    Column("job_id", ForeignKey("jobs.id"), primary_key=True, index=True),
    Column("position", Integer, nullable=False),
)

# A packed Result, or a MockOutcome as JSON.
results = Table(
    "results",
    metadata,
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("heartbeat", Double, nullable=False),
)
