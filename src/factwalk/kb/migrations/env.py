"""Runs the migrations in the transaction that `database.Database` holds."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
