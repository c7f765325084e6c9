"""A connection's names and settings, under PySpark's `catalog` and `conf`."""

from typing import Any, NamedTuple

from fuseline._bridge.calls import encode
from fuseline._bridge.session import Session
from fuseline._dataframe import DataFrame
from fuseline._errors import ArgumentError, expect
from fuseline._plan import Node
from fuseline._writer import WRITE_SETTINGS

_UNDEFINED = "<undefined>"  # one of Spark's settings for tuning, until it is set

_ABSENT: Any = object()


class Table(NamedTuple):
    """A table or a view, as PySpark describes a temporary one."""

    name: str
    catalog: None
    namespace: list[str]
    description: None
    tableType: str
    isTemporary: bool


class TableColumn(NamedTuple):
    """A column of a table or a view."""

    name: str
    description: None
    dataType: str
    nullable: bool
    isPartition: bool
    isBucket: bool
    isCluster: bool


class Catalog:
    """The tables and views of a connection. All are temporary, and there are no databases."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def listTables(self, *, pattern: str = "*") -> list[Table]:
        """Returns those whose names match a pattern, in which `*` is any text and `|` parts choices."""
        shown = self._session.prepare_plan(Node("show_tables", pattern=expect(pattern, str, "pattern"))).collect()
        return [Table(name, None, [], None, "TEMPORARY", True) for name in shown["tableName"].to_pylist()]

    def tableExists(self, tableName: str) -> bool:
        """Reports whether there is one of that name."""
        return expect(tableName, str, "tableName").lower() in (table.name.lower() for table in self.listTables())

    def listColumns(self, tableName: str) -> list[TableColumn]:
        """Returns the columns of one."""
        frame = DataFrame(self._session, Node("table", name=[expect(tableName, str, "tableName")]))
        return [TableColumn(name, None, kind, True, False, False, False) for name, kind in frame.dtypes]

    def dropTempView(self, viewName: str) -> bool:
        """Takes a name away, and reports whether anything had it."""
        existed = self.tableExists(viewName)
        self._session.prepare_plan(Node("drop_view", name=viewName, if_exists=True))
        return existed

    def functionExists(self, functionName: str) -> bool:
        """Reports whether there is a built-in or a registered function of that name."""
        shown = self._session.prepare_plan(Node("show_functions", pattern="*", user=True, system=True)).collect()
        return expect(functionName, str, "functionName").lower() in map(str.lower, shown[0].to_pylist())

    def clearCache(self) -> None:
        """Is `unpersist` for every cached dataframe."""
        for plan in list(self._session.cached):
            plan.is_cached, plan.rows = False, None


class Conf:
    """The settings of a connection, by their own names or Spark's."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def set(self, key: str, value: str | int | bool) -> None:
        """Changes a setting. One that only tunes Spark, such as its number of shuffle partitions, does nothing."""
        encode(key, "key")
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if key in WRITE_SETTINGS:
            self._session.write_settings[key] = text
        else:
            self._session.change_setting(Node("set", key=key, value=text))

    def get(self, key: str, default: str | None = _ABSENT) -> str | None:
        """Returns a setting as text, or the default if there is no such setting."""
        if expect(key, str, "key") in WRITE_SETTINGS:
            return self._session.write_settings.get(key, WRITE_SETTINGS[key].default if default is _ABSENT else default)

        try:
            value = self._session.setting(key)
        except ArgumentError:
            if default is _ABSENT:
                raise
            return default
        return default if value == _UNDEFINED and default is not _ABSENT else value

    def unset(self, key: str) -> None:
        """Gives a setting the value that it had when the connection was opened."""
        if expect(key, str, "key") in WRITE_SETTINGS:
            self._session.write_settings.pop(key, None)
        else:
            self._session.change_setting(Node("reset", key=key))
