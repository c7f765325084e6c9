"""include/fuseline.h as ctypes sees it, and the loading of the library."""

import ctypes
import functools
import os
from ctypes import POINTER, c_char, c_char_p, c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from fuseline._errors import Error

VERSION = "0.1.0"

NONDETERMINISTIC = 2
MESSAGE_SIZE = 1024

Release = ctypes.CFUNCTYPE(None, c_void_p)

# The second argument is a fuseline_call for a function, and an ArrowArrayStream for a source.
Serve = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_void_p)


class ArrowSchema(ctypes.Structure):
    """Only pyarrow and the library look into Arrow's structs, so here their contents are just so many words."""

    _fields_ = (("contents", c_int64 * 7), ("release", Release), ("private_data", c_void_p))


class ArrowArray(ctypes.Structure):
    """See ArrowSchema."""

    _fields_ = (("contents", c_int64 * 8), ("release", Release), ("private_data", c_void_p))


class ArrowArrayStream(ctypes.Structure):
    """See ArrowSchema."""

    _fields_ = (("contents", c_int64 * 3), ("release", Release), ("private_data", c_void_p))


class Outcome(ctypes.Structure):
    """fuseline_outcome."""

    _fields_ = (("succeeded", c_int32), ("exception", c_uint64), ("message", c_char * MESSAGE_SIZE))


class Call(ctypes.Structure):
    """fuseline_call."""

    _fields_ = (
        ("size", c_size_t),
        ("site", c_int32),
        ("partition", c_int32),
        ("fresh", c_int32),
        ("arguments", c_void_p),
        ("signature", c_int32),
        ("argument_schema", c_void_p),
        ("result", c_void_p),
        ("result_schema", c_void_p),
    )


class Source(ctypes.Structure):
    """fuseline_source."""

    _fields_ = (
        ("size", c_size_t),
        ("schema", POINTER(ArrowSchema)),
        ("rows", c_int64),
        ("open", Serve),
        ("user_data", c_void_p),
        ("release", Release),
    )


# Each takes the user data and a path first, and the outcome last.
_Found = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_int64)
ListFiles = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, _Found, c_void_p, c_void_p)
ReadFile = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_int64, c_void_p, c_int64, c_void_p)
WriteFile = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_int64, c_void_p, c_int64, c_int32, c_void_p)
MoveFile = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_char_p, c_void_p)
RemoveFiles = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_void_p)


class FileSystem(ctypes.Structure):
    """fuseline_file_system."""

    _fields_ = (
        ("size", c_size_t),
        ("list", ListFiles),
        ("read", ReadFile),
        ("write", WriteFile),
        ("move", MoveFile),
        ("remove", RemoveFiles),
        ("user_data", c_void_p),
        ("release", Release),
    )


class Function(ctypes.Structure):
    """fuseline_function."""

    _fields_ = (
        ("size", c_size_t),
        ("name", c_char_p),
        ("returns", c_char_p),
        ("parameters", POINTER(c_char_p)),
        ("parameter_count", c_int32),
        ("flags", c_uint32),
        ("call", Serve),
        ("user_data", c_void_p),
        ("release", Release),
    )


class Bindings(ctypes.Structure):
    """fuseline_bindings."""

    _fields_ = (
        ("size", c_size_t),
        ("parameter_schema", c_void_p),
        ("parameters", c_void_p),
        ("input_names", c_void_p),
        ("inputs", c_void_p),
        ("input_count", c_int32),
        ("functions", c_void_p),
        ("function_count", c_int32),
        ("partition", c_int32),
        ("threads", c_int32),
        ("memory_limit", c_int64),
        ("timed", c_int32),
        ("memory_manager", c_void_p),
    )


_Schema, _Array, _Stream = POINTER(ArrowSchema), POINTER(ArrowArray), POINTER(ArrowArrayStream)
_Handle, _Out = c_void_p, POINTER(c_void_p)

# The arguments of each call that can fail, without the last, which receives the error.
_FALLIBLE: dict[str, tuple[Any, ...]] = {
    "type_to_arrow": (c_char_p, _Schema),
    "type_from_arrow": (_Schema, _Out),
    "table_from_stream": (_Stream, c_int64, _Out),
    "table_from_batches": (_Stream, _Out),
    "table_from_source": (POINTER(Source), _Out),
    "table_from_files": (c_char_p, c_char_p, POINTER(FileSystem), _Out),
    "connect": (POINTER(c_char_p), _Out),
    "register_table": (_Handle, c_char_p, _Handle),
    "register_view": (_Handle, c_char_p, _Handle),
    "register_function": (_Handle, POINTER(Function)),
    "register_file_system": (_Handle, POINTER(FileSystem)),
    "drop": (_Handle, c_char_p),
    "prepare_sql": (_Handle, c_char_p, c_size_t, _Schema, _Array, _Out),
    "prepare_plan": (_Handle, c_char_p, c_size_t, _Schema, _Array, _Out),
    "query_schema": (_Handle, _Schema),
    "query_type": (_Handle, _Out),
    "query_writes": (_Handle, POINTER(c_int32)),
    "query_explain": (_Handle, _Out),
    "run_start": (_Handle, POINTER(Bindings), _Out),
    "run_next": (_Handle, _Array),
    "run_progress": (_Handle, POINTER(c_int64), POINTER(ctypes.c_double)),
    "run_profile": (_Handle, _Out),
    "run_explain": (_Handle, _Out),
}

# The result of each call that takes just one handle or pointer.
_UNARY: dict[str, Any] = {
    "free": None,
    "error_condition": c_char_p,
    "error_sqlstate": c_char_p,
    "error_message": c_char_p,
    "error_line": c_int32,
    "error_column": c_int32,
    "error_exception": c_uint64,
    "error_close": c_int32,
    "table_close": c_int32,
    "connection_close": c_int32,
    "query_close": c_int32,
    "run_cancel": c_int32,
    "run_close": c_int32,
}


@functools.cache
def load() -> ctypes.CDLL:
    """Returns the library, whose calls all release the GIL."""
    path = _find()
    try:
        library = ctypes.CDLL(str(path))
    except OSError as cause:
        raise _not_loaded(f"The library could not be loaded: {cause}.") from None

    library.fuseline_version.restype = c_char_p
    if (version := library.fuseline_version().decode()) != VERSION:
        raise _not_loaded(f"The package has version {VERSION}, but {path} has version {version}.")

    for name, arguments in _FALLIBLE.items():
        function = getattr(library, f"fuseline_{name}")
        function.argtypes, function.restype = (*arguments, _Out), c_int32
    for name, result in _UNARY.items():
        function = getattr(library, f"fuseline_{name}")
        function.argtypes, function.restype = (c_void_p,), result
    library.fuseline_this_thread.restype = c_uint64
    library.fuseline_thread_cancel.argtypes = (c_uint64,)
    return library


def _find() -> Path:
    if chosen := os.environ.get("FUSELINE_LIBRARY"):
        return Path(chosen).absolute()

    package = Path(__file__).resolve().parents[1]
    folders = [package]
    if package.parent.match("bindings/python"):
        folders.append(package.parents[2] / "dist")

    for folder in folders:
        if (path := folder / "libfuseline.so").exists():
            return path
    raise _not_loaded(f"There is no libfuseline.so in {folders[-1]}. Install the wheel, or run `make lib`.")


def _not_loaded(message: str) -> Error:
    return Error(message, "LIBRARY_NOT_LOADED", "58000")
