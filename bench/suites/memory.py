"""TPC-H under a memory limit far below the size of its data, beside the same without one."""

import math
from dataclasses import dataclass
from functools import cache, partial

import pyarrow as pa

from bench import data
from bench.engines import ENGINES, Engine
from bench.suite import AtMost, Method, Suite, Within, Workload

_MEGABYTES_PER_SCALE = 50

# What the process may have beside the limit: Python, pyarrow, the library's code and Go's heap.
_MEGABYTES_BESIDE = 200


@dataclass(frozen=True)
class Limited(Workload):
    """All 22 queries, one after another. The answer has the rows of them all, each in columns of its own."""

    megabytes: int | None = None

    def start(self, engine: str) -> Engine:
        started = super().start(engine)
        if self.megabytes is not None:
            started.limit_memory(self.megabytes)
        return started

    def work(self, engine: Engine) -> pa.Table:
        answers = []
        for name, sql in data.queries("tpch").items():
            answer = engine.collect(sql)
            answers.append(answer.rename_columns([f"column {i + 1} of {name}" for i in range(answer.num_columns)]))
        return pa.concat_tables(answers, promote_options="default")


@cache
def _answer(scale: float) -> pa.Table:
    """DuckDB's without a limit, since it may have none with one."""
    workload = Limited("answer")
    return workload.set_up(ENGINES["duckdb"](), data.tpch(scale))()


def suite(scale: float) -> Suite:
    """At ten times the scale, with 50 MB for each unit of that: by default SF10 in 500 MB."""
    size = scale * 10
    limit = math.ceil(size * _MEGABYTES_PER_SCALE)
    workload = partial(Limited, tables=partial(data.tpch, size), expected=partial(_answer, size))

    unlimited = workload(f"sf{size:g}-unlimited", peers=())
    limited = workload(f"sf{size:g}-in-{limit}MB", peers=("duckdb",), megabytes=limit)
    peak = workload(f"peak-in-{limit}MB", peers=("duckdb",), megabytes=limit, unit="MB")
    targets = (Within(limited.name, [unlimited.name], 1.5), AtMost(peak.name, limit + _MEGABYTES_BESIDE, "MB"))
    return Suite([unlimited, limited, peak], targets, Method(runs=1))
