"""The Spark plugin beside Spark and Comet. A workload's peers are those that its targets name."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench import data
from bench.engines import Engine
from bench.sparks import Spark
from bench.suite import Faster, FasterAtEach, FasterInTotal, Method, Suite, Tables, Work, Workload
from bench.suites import tpc, unions

_METHOD = Method(one_process=True, one_by_one=True, first_warm_up_seconds=10, warm_up_seconds=2, peer_seconds=2)

_DETOUR_SHAPES = {
    "lone": "SELECT {f}(x) r, a, b, c, d, e, f FROM numbers",
    "mixed": "SELECT {f}(x) r, a+b s, a*c t, b-d u, c*e v, (a+b)*(c-d) w, e+f y, a-e z FROM numbers",
    "filter": "SELECT id, x FROM numbers WHERE {f}(x) > 1.0 AND a > 5.0",
    "grouped": "SELECT f, sum({f}(x)) r, sum(a+b) s FROM numbers GROUP BY f",
}

_WIDTHS = (2, 32, 64, 256, 1024)
_CHILD_ROWS = 10000
_UNION_PATIENCE_SECONDS = 20


@dataclass(frozen=True)
class _Scenario:
    above: str  # the query over the union
    branch: Callable[[int], str]  # the query over child i's range
    columns: Callable[[Any], list[Any]]  # the result, from the ids of all the ranges


_SCENARIOS = {
    "plain": _Scenario("SELECT id FROM {} WHERE id > 0", lambda _: "SELECT id FROM {}", lambda ids: [ids[ids > 0]]),
    "widening": _Scenario(
        "SELECT id FROM {}", lambda i: "SELECT id FROM {}" if i % 2 else "SELECT int(id) id FROM {}", lambda ids: [ids]
    ),
    "per-child": _Scenario(
        "SELECT id FROM {}",
        lambda i: f"SELECT id + 1 id FROM {{}} WHERE id > {i}",
        lambda ids: [ids[ids > ids // _CHILD_ROWS] + 1],
    ),
    "aggregate": _Scenario(
        "SELECT id % 10 k, count(*) n FROM {} GROUP BY 1",
        lambda _: "SELECT id FROM {}",
        lambda ids: [np.arange(10), np.bincount(ids % 10)],
    ),
}


@dataclass(frozen=True)
class Query(Workload):
    """A query in Spark, from its text to its last row."""

    shows: str = "Fuseline"  # a pattern that the plugin's plan must have
    forced: str = ""  # a function that the plugin must detour

    def start(self, engine: str) -> Engine:
        return Spark(engine)

    def set_up(self, engine: Engine, tables: Tables) -> Work:
        assert isinstance(engine, Spark)
        engine.session.conf.set("spark.fuseline.detour.force", self.forced)
        return super().set_up(engine, tables)

    def answer(self, engine: Engine, work: Work) -> pa.Table:
        assert isinstance(engine, Spark)
        answer = self.checkable(engine, work)
        engine.check_last_plan(self.shows)
        return answer

    def checkable(self, engine: Spark, work: Work) -> pa.Table:
        """Does the work in a way that gives an answer."""
        return super().answer(engine, work)


@dataclass(frozen=True)
class Sunk(Query):
    """A dataframe that is built already, written to the noop sink. Its answer is its rows' count and columns' sums."""

    def set_up(self, engine: Engine, tables: Tables) -> Work:
        assert isinstance(engine, Spark)
        super().set_up(engine, tables)
        return partial(_sink, engine.session.sql(self.sql))

    def checkable(self, engine: Spark, work: Work) -> pa.Table:
        assert isinstance(work, partial)
        (frame,), observation, expr = work.args, engine.sql.Observation(), engine.sql.functions.expr

        sums = ["count(*)", *(f"sum({column})" for column in frame.columns)]
        _sink(frame.observe(observation, *(expr(text).alias(f"c{i}") for i, text in enumerate(sums))))
        return pa.table({f"c{i}": [observation.get[f"c{i}"]] for i in range(len(sums))})


@dataclass(frozen=True)
class Job(Query):
    """A query that calls the Python UDF `initials`, written as Parquet. Its answer sums up what was written."""

    def set_up(self, engine: Engine, tables: Tables) -> Work:
        assert isinstance(engine, Spark)
        engine.session.udf.register("initials", lambda text: "".join(word[0] for word in text.split()), "string")
        return super().set_up(engine, tables)

    def work(self, engine: Engine) -> None:
        assert isinstance(engine, Spark)
        engine.session.sql(self.sql).write.mode("overwrite").parquet(str(self._folder))

    def checkable(self, engine: Spark, work: Work) -> pa.Table:
        work()
        return engine.collect(f"SELECT count(*) n, sum(hash(*)) h FROM parquet.`{self._folder}`")

    @property
    def _folder(self) -> object:
        return data.BUILD / "bench" / f"{self.name}.parquet"


def _sink(frame: Any) -> None:
    frame.write.format("noop").mode("overwrite").save()


Case = tuple[Query, dict[tuple[str, ...], float]]


def _suite(cases: list[Case]) -> Suite:
    """Makes a suite of workloads, each with the factor by which it is to beat the faster of some peers."""
    workloads = [dataclasses.replace(w, peers=(*w.peers, *(p for peers in goals for p in peers))) for w, goals in cases]
    targets = [Faster(workload.name, peers, factor) for workload, goals in cases for peers, factor in goals.items()]
    return Suite(workloads, targets, _METHOD)


def stages(scale: float) -> Suite:
    """Detours, wide unions, shared scans, and TPC-H's two scans at ten times the scale. The ranges are not scaled."""
    return _suite([*_detours(scale), *_wide_unions(), *_scans(scale)])


def _detours(scale: float) -> Iterator[Case]:
    numbers = partial(data.numbers, int(2**24 * scale))
    for shape, sql in _DETOUR_SHAPES.items():
        spark, comet = (5, 2) if shape == "grouped" else (2, 1.5)
        for label, function in ("sqrt", "sqrt"), ("udf", "root"):
            workload = Sunk(f"{shape}-{label}", sql.format(f=function), numbers, (), shows=r"detours \[", forced="sqrt")
            yield workload, {("spark",): spark, ("comet",): comet, ("no-detours",): 1}


def _wide_unions() -> Iterator[Case]:
    for width in _WIDTHS:
        for name, scenario in _SCENARIOS.items():
            ranges = (f"range({_CHILD_ROWS * i}, {_CHILD_ROWS * (i + 1)})" for i in range(width))
            branches = (scenario.branch(i).format(source) for i, source in enumerate(ranges))
            workload = Sunk(
                f"{name}-{width}",
                scenario.above.format(f"({' UNION ALL '.join(branches)})"),
                peers=("spark", "unfused") if width == 64 else (),
                expected=partial(_union_answer, name, width),
                patience=_UNION_PATIENCE_SECONDS,
            )
            factor = 1 if width < 64 else 1.5 if width == 64 else 10 if name == "aggregate" else 3
            yield workload, {("spark-4.3", "comet"): factor}


def _union_answer(scenario: str, width: int) -> pa.Table:
    columns = _SCENARIOS[scenario].columns(np.arange(_CHILD_ROWS * width))
    sums = [len(columns[0]), *(pc.sum(column).as_py() for column in columns)]
    return pa.table({f"c{i}": [value] for i, value in enumerate(sums)})


def _scans(scale: float) -> Iterator[Case]:
    factors = {"64-disjoint": 10, "64-overlapping": 10, "256-files": 3}
    for same in unions.suite(scale).workloads:
        if same.name in factors:
            yield Query(same.name, same.sql, same.tables, ()), {("comet",): factors[same.name]}

    queries, lineitem = data.queries("tpch"), partial(data.tpch, 10 * scale, "lineitem")
    for name in "q1", "q6":
        yield Query(name, queries[name], lineitem, ()), {("comet",): 2}


def jobs(scale: float) -> Suite:
    """A union of joins, and a job in which there is little to gain."""
    branches = (
        f"""SELECT o_orderpriority k, l_extendedprice * (1 - l_discount) v
        FROM lineitem JOIN orders ON l_orderkey = o_orderkey WHERE l_suppkey % 8 = {i} AND o_totalprice > {10000 * i}"""
        for i in range(8)
    )
    joins = f"SELECT k, sum(v) total FROM ({' UNION ALL '.join(branches)}) GROUP BY k"
    convert = """SELECT bigint(o_orderkey) id, date(o_orderdate) day, decimal(o_totalprice) price,
        initials(o_comment) tag FROM orders_csv WHERE o_orderstatus <> 'P'"""

    return _suite(
        [
            (Query("8-joins", joins, partial(data.tpch, scale, "lineitem", "orders"), ()), {("comet",): 2}),
            (Job("csv-udf-parquet", convert, partial(data.orders_csv, scale), (), shows=""), {("spark",): 1 / 1.05}),
        ]
    )


def tpch(scale: float) -> Suite:
    """All of TPC-H. More is asked at scale 10, where the driver's planning no longer takes most of the time."""
    if scale >= 10:
        return _whole(tpc.tpch(scale), runs=1, spark=7, comet=2.5)
    return _whole(tpc.tpch(scale), runs=3, spark=3, comet=1.5)


def tpcds(scale: float) -> Suite:
    """All of TPC-DS."""
    return _whole(tpc.tpcds(scale), runs=1, spark=2, comet=1.5)


def _whole(same: Suite, runs: int, spark: float, comet: float) -> Suite:
    return Suite(
        [Query(workload.name, workload.sql, workload.tables, ("spark", "comet")) for workload in same.workloads],
        [FasterInTotal(["spark"], spark), FasterInTotal(["comet"], comet), FasterAtEach(["spark"], 1 / 1.2)],
        dataclasses.replace(_METHOD, runs=runs, warm_up_seconds=0, peer_seconds=1),
        totaled=True,
    )
