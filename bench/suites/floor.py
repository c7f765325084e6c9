"""How close a scan of Parquet comes to its floor: the time to decompress the pages, and the time to copy the bytes."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from bench import data, pages
from bench.engines import THREADS, Engine
from bench.suite import Suite, Tables, Work, Workload

SNAPPY, COPY = "snappy", "copy"

_Bytes = npt.NDArray[np.uint8]
_Item = TypeVar("_Item")

_NUMBERS = [
    "l_orderkey",
    "l_partkey",
    "l_suppkey",
    "l_linenumber",
    "l_quantity",
    "l_extendedprice",
    "l_discount",
    "l_tax",
]
_DATES = ["l_shipdate", "l_commitdate", "l_receiptdate"]
_STRINGS = ["l_returnflag", "l_linestatus", "l_shipinstruct", "l_shipmode", "l_comment"]

_Q6 = ["l_quantity", "l_extendedprice", "l_discount", "l_shipdate"]
_COLUMNS = {
    "q6-columns": _Q6,
    "q1-columns": [*_Q6, "l_tax", "l_returnflag", "l_linestatus"],
    "all-columns": [*_NUMBERS, *_DATES, *_STRINGS],
}


class _NoEngine(Engine):
    """Stands where a workload needs an engine only for its version."""

    def __init__(self, version: str) -> None:
        self.version = version

    def add_table(self, name: str, path: Path, *, in_memory: bool) -> None:
        raise NotImplementedError

    def collect(self, sql: str) -> pa.Table:
        raise NotImplementedError


@dataclass(frozen=True)
class _Decompressing(Workload):
    """Reads the chunks of some columns, and decompresses their pages. Its answer is the number of bytes."""

    columns: Sequence[str] = ()

    def start(self, engine: str) -> Engine:
        return _NoEngine(f"of pyarrow {pa.__version__}")

    def set_up(self, engine: Engine, tables: Tables) -> Work:
        path = tables["lineitem"]
        chunks = pages.chunks(path, self.columns)

        def decompress(mine: Iterator[pages.Chunk], buffer: _Bytes) -> int:
            return sum(map(len, _decompressed(path, mine, buffer)))

        return _on_threads(decompress, chunks, max(chunk.length for chunk in chunks))


@dataclass(frozen=True)
class _Copying(Workload):
    """Copies the same bytes, which were decompressed beforehand."""

    columns: Sequence[str] = ()

    def start(self, engine: str) -> Engine:
        return _NoEngine(f"of numpy {np.__version__}")

    def set_up(self, engine: Engine, tables: Tables) -> Work:
        path = tables["lineitem"]
        sources = [
            np.frombuffer(b"".join(_decompressed(path, iter([chunk]), np.empty(chunk.length, np.uint8))), np.uint8)
            for chunk in pages.chunks(path, self.columns)
        ]

        def copy(mine: Iterator[_Bytes], buffer: _Bytes) -> int:
            copied = 0
            for source in mine:
                buffer[: len(source)] = source
                copied += len(source)
            return copied

        return _on_threads(copy, sources, max(map(len, sources)))


def _decompressed(path: Path, chunks: Iterator[pages.Chunk], buffer: _Bytes) -> Iterator[pa.Buffer]:
    codec, compressed = pa.Codec("snappy"), pa.py_buffer(buffer)
    with path.open("rb", buffering=0) as file:
        for chunk in chunks:
            os.preadv(file.fileno(), [buffer[: chunk.length].data], chunk.offset)
            for page in chunk.pages:
                yield codec.decompress(compressed.slice(page.offset, page.length), page.size)


def _on_threads(task: Callable[[Iterator[_Item], _Bytes], int], items: list[_Item], buffer_bytes: int) -> Work:
    """Each thread has a buffer, and takes the next item when it is free. The tasks' long calls release the GIL."""
    pool, buffers = ThreadPoolExecutor(THREADS), [np.empty(buffer_bytes, np.uint8) for _ in range(THREADS)]
    return lambda: _bytes(sum(pool.map(partial(task, iter(items)), buffers)))


def _bytes(count: int) -> pa.Table:
    return pa.table({"bytes": [count]})


def _bytes_in_footer(scale: float, columns: Sequence[str]) -> pa.Table:
    return _bytes(sum(chunk.size for chunk in pages.chunks(data.tpch(scale, "lineitem")["lineitem"], columns)))


def _sum(column: str) -> str:
    """A sum needs every value, where a minimum or a count could come from the footer."""
    function = "unix_date" if column in _DATES else "octet_length" if column in _STRINGS else ""
    return f"sum({function}({column})) AS {column}"


def suite(scale: float) -> Suite:
    """Three sets of lineitem's columns."""
    lineitem = partial(data.tpch, scale, "lineitem")

    def workload(name: str, columns: list[str]) -> Workload:
        size = partial(_bytes_in_footer, scale, columns)
        variants = {
            SNAPPY: _Decompressing(name, tables=lineitem, expected=size, columns=columns),
            COPY: _Copying(name, tables=lineitem, expected=size, columns=columns),
        }
        sql = f"SELECT {', '.join(map(_sum, columns))} FROM lineitem"
        return Workload(name, sql, lineitem, ("duckdb",), variants=variants)

    return Suite([workload(name, columns) for name, columns in _COLUMNS.items()])
