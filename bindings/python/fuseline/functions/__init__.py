"""The functions of columns, with PySpark's names and parameters: `from fuseline import functions as F`.

A str is the name of a column wherever PySpark takes it for one. Where it is a value, as the padding of `lpad` is, the
function's documentation says so, and a column must be given as `col("name")`.

The engine's functions that PySpark has no name for are here too, such as `div` and `if_`. They take any number of
columns, and `import *` leaves them out, since some have the names of Python's own.
"""

# ruff: noqa: F403

import sys
from typing import TYPE_CHECKING

from fuseline.functions._building import *
from fuseline.functions._native import *
from fuseline.functions._native.sql_only import *
from fuseline.functions._udfs import *

if not TYPE_CHECKING:
    from fuseline.functions import _building, _native, _udfs

    __all__ = [*_building.__all__, *_native.__all__, *_udfs.__all__]

    def __getattr__(name):
        if name == "input_file_name":
            raise AttributeError('There is no input_file_name. Read with pathColumn="file" for a column of paths.')
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}", name=name, obj=sys.modules[__name__])
