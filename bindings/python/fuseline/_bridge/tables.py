"""Python's data, and files, as tables of the library."""

import ctypes
import itertools
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from typing import Any

import pyarrow as pa

from fuseline._bridge import callbacks, library
from fuseline._bridge.calls import Handle, encode
from fuseline._bridge.interrupts import interruptible
from fuseline._bridge.remote import Stores, is_remote
from fuseline._bridge.types import export
from fuseline._errors import ArgumentError

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]

_UNKNOWN_ROWS = -1


def from_files(file_format: str, paths: Any, options: Mapping[str, str], stores: Stores) -> Handle:
    """Returns the table in some files, folders or globs."""
    several = isinstance(paths, Iterable) and not isinstance(paths, str | bytes)
    names = [path_text(path) for path in (paths if several else [paths])]
    description = json.dumps({"paths": names, "options": options}).encode()

    if len(remote := set(map(is_remote, names))) > 1:
        raise ArgumentError("One table cannot have both local and remote files.")
    file_system = stores.lend() if True in remote else None
    return Handle("table").open_cancelably("table_from_files", file_format.encode(), description, file_system)


def path_text(path: object) -> str:
    """Returns a path as the library takes it."""
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"A path must be a str or a Path, not {type(path).__name__}.")
    return encode(os.path.expanduser(path), "path").decode()


def from_python(data: Any, loans: callbacks.Loans) -> Handle:
    """Returns the fastest kind of table that some rows allow."""
    if is_instance(data, "pyarrow.dataset", "Dataset"):
        return replayed(data.schema, data.to_batches, loans)
    if is_instance(data, "polars", "LazyFrame"):
        return replayed(pa.table(data.clear().collect()).schema, lambda: pa.table(data.collect()).to_batches(), loans)

    if is_instance(data, "pandas", "DataFrame"):
        return _held(_from_pandas(data).to_reader())
    if isinstance(data, pa.RecordBatchReader):
        return _read_once(data)

    try:
        if hasattr(data, "__arrow_c_stream__"):
            reader = pa.RecordBatchReader.from_stream(data)

            # Arrow's protocol does not say whether a stream can be had twice, but what has a length has its rows.
            return _held(reader) if isinstance(data, Sized) else _read_once(reader)
        if hasattr(data, "__arrow_c_array__"):
            return _held(pa.Table.from_batches([pa.record_batch(data)]).to_reader())
    except pa.ArrowInvalid as cause:
        raise ArgumentError(f"This {type(data).__name__} cannot be read as a table: {cause}.") from None

    if isinstance(data, list | tuple):
        return _held(pa.Table.from_batches(list(_from_pieces(iter(data)))).to_reader())
    if isinstance(data, Iterator):
        return _read_once(_from_pieces(data))

    hint = " To read a file, register con.read_parquet(path)." if isinstance(data, str | os.PathLike) else ""
    raise ArgumentError(f"A {type(data).__name__} cannot be a table: it has no __arrow_c_stream__.{hint}")


def is_instance(data: object, module: str, name: str) -> bool:
    """Tests for a class without importing its module: until that is imported, the class has no instances."""
    return isinstance(data, getattr(sys.modules.get(module), name, ()))


def _from_pandas(frame: Any) -> pa.Table:
    # An index with a name is data, such as the keys after a groupby. One without is only row numbers.
    try:
        return pa.Table.from_pandas(frame, preserve_index=any(name is not None for name in frame.index.names))
    except (pa.ArrowException, ValueError) as cause:
        raise ArgumentError(f"This pandas dataframe cannot be read as a table: {cause}.") from None


def _from_pieces(pieces: Iterator[object]) -> pa.RecordBatchReader:
    """Returns a reader of batches or tables, whose schema is that of the first."""
    tables = map(_piece, pieces)
    if (first := next(tables, None)) is None:
        raise ArgumentError("There is no batch to take a schema from. Use pyarrow.RecordBatchReader.from_batches.")

    def batches() -> Iterator[pa.RecordBatch]:
        for table in itertools.chain([first], tables):
            for batch in table.to_batches() or [pa.RecordBatch.from_pylist([], table.schema)]:
                yield _checked(batch, first.schema)

    return pa.RecordBatchReader.from_batches(first.schema, batches())


def _piece(piece: object) -> pa.Table:
    if is_instance(piece, "pandas", "DataFrame"):
        return _from_pandas(piece)
    if not hasattr(piece, "__arrow_c_stream__") and not hasattr(piece, "__arrow_c_array__"):
        raise ArgumentError(f"A table comes in Arrow batches or dataframes, and a {type(piece).__name__} is neither.")
    return pa.table(piece)


def _checked(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    """Arrow's C stream has no types in its batches, so the library would take a wrong one for the right one."""
    if batch.schema.names != schema.names or batch.schema.types != schema.types:
        got, want = pa.struct(batch.schema), pa.struct(schema)
        raise ArgumentError(f"An input gave a batch of {got} after declaring {want}.", "INVALID_ARROW_DATA", "22000")
    return batch


def _held(reader: pa.RecordBatchReader) -> Handle:
    return Handle("table").open("table_from_batches", export(reader, library.ArrowArrayStream))


def _read_once(reader: pa.RecordBatchReader) -> Handle:
    stream = export(_watched(reader.schema, reader), library.ArrowArrayStream)
    return Handle("table").open("table_from_stream", stream, _UNKNOWN_ROWS)


def replayed(schema: pa.Schema, start: Callable[[], Iterable[pa.RecordBatch]], loans: callbacks.Loans) -> Handle:
    """Returns a table that calls `start` for each pass over it."""
    source = library.Source(
        size=ctypes.sizeof(library.Source),
        schema=ctypes.pointer(export(schema, library.ArrowSchema)),
        rows=_UNKNOWN_ROWS,
        open=callbacks.serve,
        user_data=loans.lend(lambda out: _watched(schema, start())._export_to_c(out)),
        release=callbacks.release,
    )
    return Handle("table").open("table_from_source", source)


def _watched(schema: pa.Schema, source: Iterable[pa.RecordBatch]) -> pa.RecordBatchReader:
    """Returns a reader that keeps the source's exception for the run to raise."""

    def batches() -> Iterator[pa.RecordBatch]:
        remaining = iter(source)
        while True:
            try:
                if (batch := interruptible(next, remaining, None)) is None:
                    return
                _checked(batch, schema)
            except BaseException as exception:
                callbacks.note_input_failure(exception)
                raise
            yield batch

    return pa.RecordBatchReader.from_batches(schema, batches())
