"""TPC-H and TPC-DS. These are their queries and data, but not audited runs, so the figures are no TPC results."""

import re
from functools import partial

from bench import data
from bench.suite import Faster, Method, Suite, Workload


def scans(scale: float) -> Suite:
    """TPC-H's two queries without a join, from Parquet and from Arrow tables."""
    queries, lineitem, both = data.queries("tpch"), partial(data.tpch, scale, "lineitem"), ("duckdb", "polars")
    return Suite(
        [
            Workload(f"{name}-{source}", queries[name], lineitem, in_memory=source == "arrow")
            for source in ("parquet", "arrow")
            for name in ("q1", "q6")
        ],
        [
            Faster("q1-parquet", both, 1.3),
            Faster("q6-parquet", both, 1.3),
            Faster("q1-arrow", both, 3),
            Faster("q6-arrow", both, 1.3),
        ],
    )


def tpch(scale: float) -> Suite:
    """All 22 queries, from Parquet."""
    tables = partial(data.tpch, scale)
    return Suite([Workload(name, sql, tables) for name, sql in data.queries("tpch").items()], totaled=True)


def tpcds(scale: float) -> Suite:
    """All 99 queries, of which four have two parts, from Parquet."""
    tables = partial(data.tpcds, scale)
    workloads = [Workload(name, _portable(sql), tables) for name, sql in data.queries("tpcds").items()]
    return Suite(workloads, method=Method(runs=3), totaled=True)


def _portable(sql: str) -> str:
    """Gives a column the name that the generator has for it, and quotes two aliases that DuckDB reserves."""
    sql = re.sub(r"\bc_last_review_date\b", "c_last_review_date_sk", sql)
    return re.sub(r"(?<![\w`'])(at|returns)(?![\w`'])", r"`\1`", sql)
