"""Types and data, between pyarrow and the library."""

import ctypes
import functools
from typing import Any, TypeVar

import pyarrow as pa

from fuseline._bridge import library
from fuseline._bridge.calls import call, call_for_text, encode

_Struct = TypeVar("_Struct", bound=ctypes.Structure)


def export(thing: Any, struct: type[_Struct]) -> _Struct:
    """Returns a pyarrow object as an Arrow struct, for a call that consumes it."""
    exported = struct()
    thing._export_to_c(ctypes.addressof(exported))
    return exported


@functools.lru_cache
def arrow_type(sql_type: str) -> pa.DataType:
    """Returns the Arrow type in which values of a SQL type leave the library."""
    schema = library.ArrowSchema()
    call("type_to_arrow", encode(sql_type, "type"), schema, sql=sql_type)
    return pa.DataType._import_from_c(ctypes.addressof(schema))


def sql_type(data_type: pa.DataType) -> str:
    """Returns the SQL type that values of an Arrow type have inside the library."""
    return call_for_text("type_from_arrow", export(data_type, library.ArrowSchema))


def quote(name: str) -> str:
    """Returns a name as SQL writes it."""
    return "`" + name.replace("`", "``") + "`"


def is_list(data_type: pa.DataType) -> bool:
    """Reports whether a type is an array, in any layout."""
    return isinstance(
        data_type, pa.ListType | pa.LargeListType | pa.FixedSizeListType | pa.ListViewType | pa.LargeListViewType
    ) and not pa.types.is_map(data_type)
