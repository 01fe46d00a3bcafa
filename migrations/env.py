"""Run by Alembic, on the connection that scalerel.app.storage.schema hands it."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
