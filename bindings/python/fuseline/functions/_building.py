"""The functions that are not calls of the engine's, or whose arguments do not map onto one."""

import builtins
from typing import TYPE_CHECKING, Any

from fuseline._column import Column, ColumnOrName, call, column_of, constant, function, operand
from fuseline._errors import expect
from fuseline._plan import Node
from fuseline._values.literals import is_numpy_number, literal

if TYPE_CHECKING:
    from fuseline._dataframe import DataFrame

__all__ = [
    "asc",
    "asc_nulls_first",
    "asc_nulls_last",
    "broadcast",
    "call_function",
    "call_udf",
    "col",
    "column",
    "convert_timezone",
    "desc",
    "desc_nulls_first",
    "desc_nulls_last",
    "expr",
    "lit",
    "log",
    "unix_timestamp",
    "when",
]


def col(col: str) -> Column:
    """Returns the column of a name: `a`, `alias.a`, `a.field`, `*`. A name that holds a dot needs back-quotes."""
    return column_of(expect(col, str, "col"))


column = col


def lit(col: Any) -> Column:
    """Returns a constant. A list is an array, and a dict a map."""
    if is_numpy_number(col):
        return Column(literal(col)).alias(str(col))
    return col if isinstance(col, Column) else Column(constant(col))


def expr(str: str) -> Column:
    """Returns an expression in SQL."""
    return Column(Node("sql_expr", text=expect(str, builtins.str, "str")))


def when(condition: Column, value: Any) -> Column:
    """Gives a value where a condition is true. `Column.when` adds other cases, and `Column.otherwise` the rest."""
    return call("case", expect(condition, Column, "condition")._node, constant(value))


def call_function(funcName: str, *cols: ColumnOrName) -> Column:
    """Calls whatever SQL finds under a name: a function that is registered with the connection, or a built-in one."""
    return function(expect(funcName, str, "funcName").lower(), *map(operand, cols))


def call_udf(udfName: str, *cols: ColumnOrName) -> Column:
    """Is `call_function`."""
    return call_function(udfName, *cols)


def broadcast(df: "DataFrame") -> "DataFrame":
    """Changes nothing: the engine chooses which side of a join to hold."""
    return df.hint("broadcast")


def asc(col: ColumnOrName) -> Column:
    """Sorts from the least, with NULL first."""
    return column_of(col).asc()


def asc_nulls_first(col: ColumnOrName) -> Column:
    """Sorts from the least, with NULL first."""
    return column_of(col).asc_nulls_first()


def asc_nulls_last(col: ColumnOrName) -> Column:
    """Sorts from the least, with NULL last."""
    return column_of(col).asc_nulls_last()


def desc(col: ColumnOrName) -> Column:
    """Sorts from the greatest, with NULL last."""
    return column_of(col).desc()


def desc_nulls_first(col: ColumnOrName) -> Column:
    """Sorts from the greatest, with NULL first."""
    return column_of(col).desc_nulls_first()


def desc_nulls_last(col: ColumnOrName) -> Column:
    """Sorts from the greatest, with NULL last."""
    return column_of(col).desc_nulls_last()


def log(arg1: "ColumnOrName | float", arg2: "ColumnOrName | None" = None) -> Column:
    """The natural logarithm of one argument, or with two the logarithm of the second to the base of the first."""
    if arg2 is None:
        return function("ln", operand(arg1))
    return function("log", operand(float(arg1) if isinstance(arg1, int) else arg1), operand(arg2))


def convert_timezone(sourceTz: Column | None, targetTz: Column, sourceTs: ColumnOrName) -> Column:
    """The time of day in one zone, for that in another. If the source is None, it is the session's zone."""
    zones = [targetTz] if sourceTz is None else [sourceTz, targetTz]
    return function("convert_timezone", *map(operand, zones), operand(sourceTs))


def unix_timestamp(timestamp: "ColumnOrName | None" = None, format: str = "yyyy-MM-dd HH:mm:ss") -> Column:
    """The seconds since 1970 of a timestamp, a date or a string in a pattern, or without one of the present."""
    if timestamp is None:
        return function("unix_timestamp")
    return function("unix_timestamp", operand(timestamp), constant(format))
