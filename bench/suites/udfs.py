"""Python functions in the middle of a query."""

import math
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bench import data
from bench.engines import Engine, Udf
from bench.suite import Faster, Suite, Tables, Within, Work, Workload

_NATIVE = ["a + b", "a * c", "b - d", "c * e", "(a + b) * (c - d)", "e + f", "a - e"]
_DUCKDB = ("duckdb",)


def _roots(x: pa.Array) -> pa.Array:
    return pc.sqrt(x)


def _root(x: float) -> float:
    return math.sqrt(x)


def _tidy(mode: str) -> str:
    return mode.title().replace(" ", "-")


class FunctionAlone(Workload):
    """The vectorized function with no engine around it, on pieces of its column that stay in the cache."""

    def set_up(self, engine: Engine, tables: Tables) -> Work:
        pieces = [batch[0] for batch in pq.read_table(tables["numbers"], columns=["x"]).to_batches(1 << 16)]

        def work() -> pa.Table:
            for piece in pieces:
                _roots(piece)
            return pa.table({})

        return work


def suite(scale: float) -> Suite:
    """One function among seven native expressions, and one over a column of seven distinct strings."""
    numbers, lineitem = partial(data.numbers, int(2**24 * scale)), partial(data.tpch, scale, "lineitem")
    by_mode = "SELECT tidy(l_shipmode) AS mode, count(*) AS n FROM lineitem GROUP BY 1"
    return Suite(
        [
            Workload("without-udf", _mixed("x"), numbers, _DUCKDB),
            FunctionAlone("function-alone", tables=numbers, peers=()),
            Workload("vectorized", _mixed("roots(x)"), numbers, _DUCKDB, udfs=[Udf("roots", _roots, "double", True)]),
            Workload("row", _mixed("root(x)"), numbers, _DUCKDB, udfs=[Udf("root", _root, "double")]),
            Workload("row-7-strings", by_mode, lineitem, _DUCKDB, udfs=[Udf("tidy", _tidy, "string")]),
        ],
        [
            Within("vectorized", ["without-udf", "function-alone"], 1.5),
            Faster("vectorized", _DUCKDB, 3),
            Faster("row", _DUCKDB, 1),
            Faster("row-7-strings", _DUCKDB, 20),
        ],
    )


def _mixed(first: str) -> str:
    return f"SELECT {', '.join(f'sum({column})' for column in (first, *_NATIVE))} FROM numbers"
