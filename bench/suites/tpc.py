"""TPC-H and TPC-DS. These are their queries and data, but not audited runs, so the figures are no TPC results."""

import re
from dataclasses import dataclass
from functools import partial

from bench import data
from bench.engines import THREADS, Engine, Fuseline
from bench.suite import Faster, FasterAtEach, FasterInTotal, Leaner, Method, Suite, Target, WithinInTotal, Workload

ONE_THREAD, TENTH = "one-thread", "tenth"


@dataclass(frozen=True)
class Ours(Workload):
    """A variant that Fuseline does."""

    threads: int = THREADS

    def start(self, engine: str) -> Engine:
        return Fuseline(self.threads)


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
    """All 22 queries, from Parquet. Fuseline also does them on one thread, and at a tenth of the scale."""
    tables, peers = partial(data.tpch, scale), ("duckdb", "polars", "datafusion")

    def workload(name: str, sql: str) -> Workload:
        tenth = Ours(name, sql, partial(data.tpch, scale / 10), expected=partial(data.tpch_answer, scale / 10, name))
        variants = {ONE_THREAD: Ours(name, sql, tables, threads=1), TENTH: tenth}
        return Workload(name, sql, tables, peers, variants=variants)

    workloads = [workload(name, sql) for name, sql in data.queries("tpch").items()]
    return _whole(workloads, FasterInTotal([ONE_THREAD], 1.8), WithinInTotal(TENTH, 11), Leaner("duckdb"))


def tpcds(scale: float) -> Suite:
    """All 99 queries, of which four have two parts, from Parquet."""
    tables = partial(data.tpcds, scale)
    return _whole([Workload(name, _portable(sql), tables) for name, sql in data.queries("tpcds").items()])


def _whole(workloads: list[Workload], *further: Target) -> Suite:
    targets = [FasterInTotal(workloads[0].peers, 1.5), FasterAtEach(["duckdb"], 1 / 1.5), *further]
    method = Method(runs=3, peer_seconds=3, one_process=True)
    return Suite(workloads, targets, method, totaled=True)


def _portable(sql: str) -> str:
    """Gives a column the name that the generator has for it, and quotes two aliases that DuckDB reserves."""
    sql = re.sub(r"\bc_last_review_date\b", "c_last_review_date_sk", sql)
    return re.sub(r"(?<![\w`'])(at|returns)(?![\w`'])", r"`\1`", sql)
