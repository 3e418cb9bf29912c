"""Rows for every table that a database has, whatever its schema."""

from datetime import date, datetime

from sqlalchemy import JSON, MetaData, insert, select

ROWS = 2


def tables_of(connection):
    """Without the console's index, which is rebuilt and never copied."""
    metadata = MetaData()
    metadata.reflect(connection, only=lambda name, _: not name.startswith(("index_", "alembic_")))
    return metadata.sorted_tables


def fill(database):
    with database.write() as connection:
        for table in tables_of(connection):
            for number in range(1, ROWS + 1):
                connection.execute(
                    insert(table), {c.name: _value(c, number) for c in table.c if c is not table.autoincrement_column}
                )


def contents(database):
    with database.read() as connection:
        return {
            table.name: [dict(row) for row in connection.execute(select(table).order_by(*table.primary_key)).mappings()]
            for table in tables_of(connection)
        }


def _value(column, number):
    if isinstance(column.type, JSON):
        return {"text": ["法\\\t\0", None, number]}
    moment = datetime.fromisoformat(f"2025-01-0{number}T01:02:03.456789")
    values = {str: f"é\t\\N\n{number}", bool: number == 1, float: number / 3, bytes: b"\0\xff\\", datetime: moment}
    return (values | {int: number, date: moment.date()})[column.type.python_type]
