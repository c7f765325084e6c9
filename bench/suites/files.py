"""Reading TPC-H's orders from text: from the query to its last row, with all that an engine does to find the types."""

from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from bench import data
from bench.engines import Engine
from bench.suite import Faster, Suite, Tables, Work, Workload

# The casts do nothing in an engine that has found the dates.
_QUERIES = {
    "all": """
        SELECT o_orderkey, o_custkey, o_orderstatus, o_totalprice, CAST(o_orderdate AS DATE) AS o_orderdate,
            o_orderpriority, o_clerk, o_shippriority, o_comment
        FROM {source}
    """,
    "sum": "SELECT o_orderpriority, count(*) AS orders, sum(o_totalprice) AS total FROM {source} GROUP BY 1",
}

_ROWS_COMPARED = 1000


@dataclass(frozen=True)
class Reading(Workload):
    """Collects the rows of a query over a file that the engine is told nothing about."""

    def set_up(self, engine: Engine, tables: Tables) -> Work:
        def work() -> pa.Table:
            rows = engine.collect_from_file(self.sql, tables["orders"])
            step = max(rows.num_rows // _ROWS_COMPARED, 1)
            if step == 1:
                return rows

            # A slice is pickled with the whole of its batch's buffers, once for each slice, so these are copied out.
            return pa.concat_tables(rows.slice(at, 1) for at in range(0, rows.num_rows, step)).combine_chunks()

        return work


def suite(scale: float) -> Suite:
    """All the columns, and a sum of one, from CSV and from JSON lines."""
    workloads = [
        Reading(f"{extension}-{name}", sql, partial(data.orders_as_text, scale, extension))
        for extension in ("csv", "jsonl")
        for name, sql in _QUERIES.items()
    ]
    return Suite(workloads, [Faster(workload.name, ("duckdb",), 1) for workload in workloads])
