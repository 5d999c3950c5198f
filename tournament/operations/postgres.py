"""Copying every table between PostgreSQL and a SQLite file, as plain rows: the ORM is far too slow."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, OperationalError, connection, transaction
from django.db.models import Model

ATTEMPTS = 200
BATCH = 5000
# How Django keeps these in SQLite. PostgreSQL reads the same forms, so the way back needs no conversion.
AS_IN_SQLITE: dict[str, Callable[[Any], str]] = {
    "timestamp with time zone": lambda moment: str(moment.replace(tzinfo=None)),
    "uuid": lambda value: str(value.hex),
    "numeric": str,
}


def copy_out(file: sqlite3.Connection) -> None:
    under_copy_in = connection.in_atomic_block  # Its locks already hold every table still.
    with transaction.atomic(), connection.cursor() as cursor, file:
        if not under_copy_in:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        for model in _models():
            table, columns = _names(model)
            blanks = ", ".join("?" * len(model._meta.local_concrete_fields))
            file.execute(f"DELETE FROM {table}")
            file.executemany(f"INSERT INTO {table} ({columns}) VALUES ({blanks})", _rows(model))


def copy_in(file: sqlite3.Connection, once_locked: Callable[[], None]) -> None:
    tables = ", ".join(_names(model)[0] for model in _models())
    try:
        with transaction.atomic(), connection.cursor() as cursor, connection.wrap_database_errors:
            _lock(tables)
            once_locked()
            # RESTART IDENTITY also makes later changes to the sequences roll back with the rest.
            cursor.execute(f"TRUNCATE {tables} RESTART IDENTITY")
            for table, columns in map(_names, _models()):
                with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                    for row in file.execute(f"SELECT {columns} FROM {table}"):
                        copy.write_row(row)
            for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
                cursor.execute(statement)
            cursor.execute("ANALYZE")
    except (DataError, IntegrityError) as error:
        raise ValidationError(f"PostgreSQL refused the backup, and nothing was changed: {error}") from error


def _lock(tables: str) -> None:
    """Requests lock tables in other orders, so give way before it comes to a deadlock, and try again."""
    for _attempt in range(ATTEMPTS):
        with suppress(OperationalError), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL lock_timeout = 200")
            cursor.execute(f"LOCK {tables}")
            return
        time.sleep(0.05)
    raise ValidationError("The database stayed busy, so nothing was changed. Stop the site and try again.")


def _rows(model: type[Model]) -> Iterator[Any]:
    table, columns = _names(model)
    types = [str(field.db_type(connection)).partition("(")[0] for field in model._meta.local_concrete_fields]
    converters = [(index, AS_IN_SQLITE[kind]) for index, kind in enumerate(types) if kind in AS_IN_SQLITE]
    # Packed scores and uploads are large, so only the forecasts come many at a time.
    batch = BATCH if model._meta.model_name == "forecast" else 50
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM {table} ORDER BY 1")
        while rows := cursor.fetchmany(batch):
            for row in map(list, rows):
                for index, convert in converters:
                    row[index] = None if row[index] is None else convert(row[index])
                yield row


def _models() -> list[type[Model]]:
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


def _names(model: type[Model]) -> tuple[str, str]:
    columns = ", ".join(f'"{field.column}"' for field in model._meta.local_concrete_fields)
    return f'"{model._meta.db_table}"', columns
