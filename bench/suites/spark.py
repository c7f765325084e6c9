"""The Spark plugin beside Spark and Comet: detours, wide unions, shared scans and TPC-H's two scans."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from bench import data
from bench.engines import Engine
from bench.sparks import Spark
from bench.suite import Faster, Suite, Tables, Work, Workload
from bench.suites import unions

_UNION_PEERS = ("spark", "spark-4.3", "comet", "unfused")
_DETOUR_PEERS = ("spark", "comet", "no-detours")
_WIDTHS = (2, 32, 64, 256, 1024)
_WARM_UP_SECONDS = 10

_DETOUR_SHAPES = {
    "lone": "SELECT {f}(x) r, a, b, c, d, e, f FROM numbers",
    "mixed": "SELECT {f}(x) r, a+b s, a*c t, b-d u, c*e v, (a+b)*(c-d) w, e+f y, a-e z FROM numbers",
    "filter": "SELECT id, x FROM numbers WHERE {f}(x) > 1.0 AND a > 5.0",
    "grouped": "SELECT f, sum({f}(x)) r, sum(a+b) s FROM numbers GROUP BY f",
}

# Each scenario is a query over the union, and the branch over child i's range.
_UNION_SCENARIOS: dict[str, tuple[str, Callable[[int], str]]] = {
    "plain": ("SELECT id FROM {} WHERE id > 0", lambda _: "SELECT id FROM {}"),
    "widening": ("SELECT id FROM {}", lambda i: "SELECT id FROM {}" if i % 2 else "SELECT int(id) id FROM {}"),
    "per-child": ("SELECT id FROM {}", lambda i: f"SELECT id + 1 id FROM {{}} WHERE id > {i}"),
    "aggregate": ("SELECT id % 10 k, count(*) n FROM {} GROUP BY 1", lambda _: "SELECT id FROM {}"),
}


@dataclass(frozen=True)
class SparkWorkload(Workload):
    """A dataframe that is built already, written to the noop sink. Its answer is the sum of each numeric column."""

    forced: str = ""

    def start(self, engine: str) -> Engine:
        return Spark(engine)

    def set_up(self, engine: Engine, tables: Tables) -> Work:
        assert isinstance(engine, Spark)
        super().set_up(engine, tables)
        engine.session.conf.set("spark.fuseline.detour.force", self.forced)

        frame = engine.session.sql(self.sql)
        engine.check_plan(frame)
        sums = [f"sum(`{name}`) s{i}" for i, (name, kind) in enumerate(frame.dtypes) if kind != "string"]
        answer = engine.collect(f"SELECT count(*) n, {', '.join(sums)} FROM ({self.sql})")

        def work() -> pa.Table:
            frame.write.format("noop").mode("overwrite").save()
            return answer

        warm = time.monotonic() + _WARM_UP_SECONDS  # for the JVM's compiler
        while time.monotonic() < warm:
            work()
        return work


def suite(scale: float) -> Suite:
    """The tables are scaled; the ranges are not."""
    cases = [*_detours(scale), *_wide_unions(), *_scans(scale)]
    targets = [Faster(workload.name, peers, factor) for workload, goals in cases for peers, factor in goals.items()]
    return Suite([workload for workload, _ in cases], targets)


Case = tuple[Workload, dict[tuple[str, ...], float]]


def _detours(scale: float) -> Iterator[Case]:
    numbers = partial(data.numbers, int(2**24 * scale))
    for shape, sql in _DETOUR_SHAPES.items():
        spark, comet = (5, 2) if shape == "grouped" else (2, 1.5)
        for label, function in ("sqrt", "sqrt"), ("udf", "root"):
            workload = SparkWorkload(f"{shape}-{label}", sql.format(f=function), numbers, _DETOUR_PEERS, forced="sqrt")
            yield workload, {("spark",): spark, ("comet",): comet, ("no-detours",): 1}


def _wide_unions() -> Iterator[Case]:
    for scenario, (above, branch) in _UNION_SCENARIOS.items():
        for width in _WIDTHS:
            branches = (branch(i).format(f"range({10000 * i}, {10000 * i + 10000})") for i in range(width))
            sql = above.format(f"({' UNION ALL '.join(branches)})")
            factor = 1 if width < 64 else 1.5 if width == 64 else 10 if scenario == "aggregate" else 3
            yield SparkWorkload(f"{scenario}-{width}", sql, peers=_UNION_PEERS), {("spark-4.3", "comet"): factor}


def _scans(scale: float) -> Iterator[Case]:
    factors = {"64-disjoint": 10, "64-overlapping": 10, "256-files": 3}
    for same in unions.suite(scale).workloads:
        if same.name in factors:
            yield SparkWorkload(same.name, same.sql, same.tables, _UNION_PEERS), {("comet",): factors[same.name]}

    queries, lineitem = data.queries("tpch"), partial(data.tpch, scale, "lineitem")
    for name in "q1", "q6":
        yield SparkWorkload(name, queries[name], lineitem, ("spark", "comet")), {("comet",): 2}
