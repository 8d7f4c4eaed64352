"""Any table by its description in SQLite, for the history, dumps and merges."""

from collections.abc import Iterable, Mapping
from typing import Any

from genretui.core.errors import InputError
from genretui.library.database import Database

Row = tuple[Any, ...]

_TYPES = {"TEXT": str, "INTEGER": int, "REAL": float}


class Table:
    def __init__(self, database: Database, name: str, rank: int = 0) -> None:
        self._database = database
        self.name = name
        self.rank = rank
        """Greater than that of each table that it references."""
        described = database.rows("SELECT name, type, pk FROM pragma_table_info(?)", name)
        self.types = {column: _TYPES.get(type_, str) for column, type_, _ in described}
        self.columns: list[str] = list(self.types)
        self._key_at = [at for at, (*_, in_key) in enumerate(described) if in_key]
        self.key = [self.columns[at] for at in self._key_at]
        self._match = " AND ".join(f"{column} = ?" for column in self.key)
        self.parents: list[tuple[str, str, str]] = database.rows(
            """SELECT "table", "from", coalesce(
                "to", (SELECT name FROM pragma_table_info("table") WHERE pk)
            ) FROM pragma_foreign_key_list(?)""",
            name,
        )
        """The table that it references, its own column, and that table's."""
        self.dependants: list[tuple[str, str, str]] = []
        """A table that references it, that table's column, and its own."""

    def key_of(self, row: Row) -> Row:
        return tuple([row[at] for at in self._key_at])

    def named(self, row: Row) -> dict[str, Any]:
        return dict(zip(self.columns, row, strict=True))

    def get(self, key: Row) -> Row | None:
        rows = self._database.rows(f"SELECT * FROM {self.name} WHERE {self._match}", *key)
        return rows[0] if rows else None

    def delete(self, key: Row) -> None:
        self._database.rows(f"DELETE FROM {self.name} WHERE {self._match}", *key)

    def put(self, row: Mapping[str, object], *, replace: bool = True) -> None:
        """Adds the row. One with its key is updated, or without `replace` stands."""
        columns = ", ".join(row)
        update = f"UPDATE SET ({columns}) = ({', '.join(f'excluded.{name}' for name in row)})"
        self._database.rows(
            f"""INSERT INTO {self.name} ({columns}) VALUES ({", ".join("?" * len(row))})
            ON CONFLICT ({", ".join(self.key)}) DO {update if replace else "NOTHING"}""",
            *row.values(),
        )

    def has_parents(self, row: Mapping[str, object]) -> bool:
        return all(
            row.get(column) is None
            or self._database.value(f"SELECT 1 FROM {parent} WHERE {key} = ?", row[column])
            for parent, column, key in self.parents
        )

    def checked(self, fields: Mapping[str, object]) -> dict[str, object]:
        """A row from a dump, whose numbers were read as text, with each value in its type."""
        required = self._database.column(
            """SELECT name FROM pragma_table_info(?)
            WHERE pk OR ("notnull" AND dflt_value IS NULL)""",
            self.name,
        )
        for column in required:
            if fields.get(column) is None:
                raise InputError(f"A row of “{self.name}” needs “{column}”.")
        row: dict[str, object] = {}
        for column, value in fields.items():
            if column not in self.types:
                raise InputError(f"A row of “{self.name}” has no “{column}”.")
            try:
                if not isinstance(value, str | int):
                    raise ValueError
                row[column] = typed = self.types[column](value)
                if not isinstance(typed, str) and not abs(typed) < 2**63:
                    raise ValueError
            except ValueError:
                raise InputError(f"“{column}” has a value that cannot be used.") from None
        if not self.has_parents(row):
            raise InputError(f"This row of “{self.name}” belongs to one that is missing.")
        return row


def tables_of(database: Database, names: Iterable[str]) -> dict[str, Table]:
    """By name. Parents must come first."""
    tables: dict[str, Table] = {}
    for rank, name in enumerate(names):
        table = tables[name] = Table(database, name, rank)
        for parent, column, key in table.parents:
            tables[parent].dependants.append((name, column, key))
    return tables
