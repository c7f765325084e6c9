"""Unions of many branches: over one table, over many files, over ranges, and the cost of preparing them."""

from collections.abc import Iterable
from functools import partial

import pyarrow as pa

from bench import data
from bench.engines import Engine
from bench.suite import Faster, Suite, Within, Workload

_REVENUE = "l_extendedprice * (1 - l_discount)"
_DUCKDB = ("duckdb",)


class Preparation(Workload):
    """Parsing, analyzing, optimizing and compiling a query, without running it."""

    def work(self, engine: Engine) -> pa.Table:
        engine.prepare(self.sql)
        return pa.table({})


def suite(scale: float) -> Suite:
    """The filters and the ranges are scaled with the data."""
    lineitem, rows = partial(data.tpch, scale, "lineitem"), int(2**24 * scale)
    return Suite(
        [
            Workload("64-disjoint", _filters(f"l_suppkey % 64 = {i}" for i in range(64)), lineitem),
            Workload("64-overlapping", _filters(f"l_partkey > {int(3000 * scale * i)}" for i in range(64)), lineitem),
            Workload("256-files", _files(256), partial(data.lineitem_pieces, scale, 256)),
            Workload("1024-ranges", _ranges(1024, rows), peers=_DUCKDB),
            Workload("2-ranges", _ranges(2, rows), peers=_DUCKDB),
            Preparation("prepare-1000", _per_child(1000), peers=()),
            Preparation("prepare-10000", _per_child(10000), peers=()),
        ],
        [
            Faster("64-disjoint", _DUCKDB, 10),
            Faster("64-overlapping", _DUCKDB, 5),
            Faster("256-files", _DUCKDB, 1.5),
            Faster("1024-ranges", _DUCKDB, 3),
            Within("1024-ranges", ["2-ranges"], 1.5),
            Within("prepare-10000", ["prepare-1000"], 12),
        ],
    )


def _summed(branches: Iterable[str]) -> str:
    return f"SELECT k, sum(v) AS total FROM ({' UNION ALL '.join(branches)}) AS u GROUP BY k"


def _filters(conditions: Iterable[str]) -> str:
    return _summed(f"SELECT {i} AS k, {_REVENUE} AS v FROM lineitem WHERE {test}" for i, test in enumerate(conditions))


def _files(count: int) -> str:
    return _summed(
        f"SELECT l_shipmode AS k, {_REVENUE} AS v FROM piece_{i} WHERE l_quantity > {i % 25}" for i in range(count)
    )


def _ranges(count: int, rows: int) -> str:
    bounds = [rows * i // count for i in range(count + 1)]
    branches = (f"SELECT id FROM range({bounds[i]}, {bounds[i + 1]}) AS r(id)" for i in range(count))
    return f"SELECT id % 10 AS k, count(*) AS n FROM ({' UNION ALL '.join(branches)}) AS u GROUP BY id % 10"


def _per_child(count: int) -> str:
    return _summed(
        f"SELECT id % 10 AS k, id + 1 AS v FROM range({10000 * i}, {10000 * i + 10000}) WHERE id > {i}"
        for i in range(count)
    )
