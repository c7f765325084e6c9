"""Writing TPC-H's orders, which are read from Parquet, as one new file in the temporary folder."""

import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa

from bench import data
from bench.engines import Engine
from bench.suite import Faster, Suite, Work, Workload

# Each file is checked by what DuckDB finds in it.
_SUMMARY = """
    SELECT count(*), sum(o_orderkey * (o_custkey % 7))::DOUBLE, sum(o_totalprice::DECIMAL(15, 2))::DOUBLE,
        max(o_orderdate::DATE), count(DISTINCT o_clerk), sum(length(o_comment))::BIGINT
    FROM '{path}'
"""


@dataclass(frozen=True)
class _Write(Workload):
    """Its name is the format."""

    def work(self, engine: Engine) -> None:
        with tempfile.TemporaryDirectory() as folder:
            engine.write(self.sql, Path(folder, f"orders.{self.name}"))

    def answer(self, engine: Engine, work: Work) -> pa.Table:
        import duckdb

        with tempfile.TemporaryDirectory() as folder:
            engine.write(self.sql, path := Path(folder, f"orders.{self.name}"))
            return duckdb.default_connection().sql(_SUMMARY.format(path=path)).to_arrow_table()


def suite(scale: float) -> Suite:
    """The three formats."""
    orders = partial(data.tpch, scale, "orders")
    return Suite(
        [_Write(name, "SELECT * FROM orders", orders) for name in ("parquet", "csv", "json")],
        [Faster("parquet", ["duckdb"], 1 / 1.2)],
    )
