"""The memory of a query whose result is read as it comes, which must not grow with the data."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from bench import data
from bench.engines import Engine
from bench.suite import Method, Suite, Within, Workload

_SQL = """
    SELECT l_orderkey, l_extendedprice * (1 - l_discount) AS revenue, l_shipdate, l_comment
    FROM lineitem WHERE l_quantity > 10
"""


class Streaming(Workload):
    """Reads a result and keeps only a checksum."""

    def work(self, engine: Engine) -> pa.Table:
        rows = keys = revenue = 0
        for batch in engine.stream(self.sql):
            rows += batch.num_rows
            keys += pc.sum(batch["l_orderkey"], min_count=0).as_py()
            revenue += pc.sum(batch["revenue"], min_count=0).as_py()
        return pa.table({"rows": [rows], "keys": [keys], "revenue": [revenue]})


def suite(scale: float) -> Suite:
    """The peak of the whole process, Python included, at the scale and at ten times it."""
    small, large = (
        Streaming(f"peak-sf{size:g}", _SQL, partial(data.tpch, size, "lineitem"), ("duckdb",), unit="MB")
        for size in (scale, scale * 10)
    )
    return Suite([small, large], [Within(large.name, [small.name], 1.2)], Method(runs=1))
