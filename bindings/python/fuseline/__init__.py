"""Fuseline: a SQL and dataframe engine with Spark SQL's semantics.

A *connection* gives names to tables and functions. A *dataframe* is a query over them, which runs when its rows are
asked for. A *UDF* is a Python function that a query calls without leaving its pipeline.

    >>> import fuseline
    >>> con = fuseline.connect()
    >>> con.sql("SELECT sum(id) AS total FROM range(:n)", {"n": 10}).to_arrow().to_pylist()
    [{'total': 45}]

This package only translates between Python and the C library, where all the semantics live. The library is loaded by
the first `connect`, so a process that has only imported the package may still fork.
"""

# The modules here are the API's objects and the plans that they build, with a dataframe's methods in `_frames`. Beneath
# them `_bridge` calls the library, `_values` converts values, and `_display` shows results. `_shell` is the command.

from fuseline import functions, types
from fuseline._bridge.library import VERSION
from fuseline._column import Column
from fuseline._connection import Connection, connect
from fuseline._dataframe import DataFrame
from fuseline._display.profile import Profile
from fuseline._errors import (
    AnalysisError,
    ArgumentError,
    CanceledError,
    DataError,
    Error,
    ParseError,
    UnsupportedError,
)
from fuseline._frames.grouped import GroupedData
from fuseline._frames.keeping import StorageLevel
from fuseline._reader import DataFrameReader
from fuseline._row import Row
from fuseline._writer import DataFrameWriter
from fuseline.window import Window

__version__ = VERSION

__all__ = [
    "AnalysisError",
    "ArgumentError",
    "CanceledError",
    "Column",
    "Connection",
    "DataError",
    "DataFrame",
    "DataFrameReader",
    "DataFrameWriter",
    "Error",
    "GroupedData",
    "ParseError",
    "Profile",
    "Row",
    "StorageLevel",
    "UnsupportedError",
    "Window",
    "connect",
    "functions",
    "types",
]

# Tracebacks and pickles should show the names that users type.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
