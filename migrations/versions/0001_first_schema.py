"""Catalogues, jobs, batches, results and workers."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _reference(
    table: str, column: str, target: str, ondelete: str | None = None
) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], f"fk_{table}_{column}", ondelete=ondelete)


def upgrade() -> None:
    op.create_table(
        "files",
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("sha256", name="pk_files"),
    )
    op.create_table(
        "catalogues",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("filename", sa.Text, nullable=False),
        sa.Column("file", sa.Text, nullable=False),
        sa.Column("readme", sa.Text),
        sa.Column("table", sa.JSON),
        sa.Column("rows", sa.Integer, nullable=False),
        sa.Column("simulated", sa.Boolean, nullable=False),
        sa.Column("mappings", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_catalogues"),
        _reference("catalogues", "file", "files.sha256"),
        _reference("catalogues", "readme", "files.sha256"),
    )
    op.create_table(
        "batches",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("catalogue_id", sa.Text, nullable=False, index=True),
        sa.Column("request", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_batches"),
        _reference("batches", "catalogue_id", "catalogues.id"),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False, index=True),
        sa.Column("catalogue_id", sa.Text, nullable=False, index=True),
        sa.Column("batch_id", sa.Text, index=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("subsample", sa.Text),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("stage", sa.Text),
        sa.Column("error", sa.Text),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("worker_id", sa.Text),
        sa.Column("heartbeat", sa.Double),
        sa.Column("n", sa.Integer),
        sa.Column("converged", sa.Boolean),
        sa.Column("request", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_jobs"),
        _reference("jobs", "catalogue_id", "catalogues.id"),
        _reference("jobs", "batch_id", "batches.id", "CASCADE"),
        sa.Index("ix_jobs_queue", "status", "turn", "created"),
    )
    op.create_table(
        "uses",
        sa.Column("batch_id", sa.Text, nullable=False),
        sa.Column("job_id", sa.Text, nullable=False, index=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("batch_id", "job_id", name="pk_uses"),
        _reference("uses", "batch_id", "batches.id", "CASCADE"),
        _reference("uses", "job_id", "jobs.id"),
    )
    op.create_table(
        "results",
        sa.Column("job_id", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("job_id", name="pk_results"),
        _reference("results", "job_id", "jobs.id", "CASCADE"),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("heartbeat", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_workers"),
    )
