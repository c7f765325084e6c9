"""How long Ctrl-C takes to end a query, at the worst of several moments in it."""

import math
import os
import signal
import tempfile
import threading
import time
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from bench import data
from bench.engines import Engine
from bench.suite import AtMost, Method, Suite, Work, Workload

_TARGET_SECONDS = 0.25

# The first moment, the factor from each to the next, and the last.
_FIRST_SECONDS, _STEP, _LAST_SECONDS = 0.03, 1.5, 6


@dataclass(frozen=True)
class Interrupted(Workload):
    """Interrupts a query later and later, until it ends by itself. Its memory has been freed when a delay ends."""

    megabytes: int | None = None

    def start(self, engine: str) -> Engine:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background inherits none
        started = super().start(engine)
        if self.megabytes is not None:
            started.limit_memory(self.megabytes)
        return started

    def answer(self, engine: Engine, work: Work) -> pa.Table:
        return engine.collect("SELECT 1")  # the query has none

    def work(self, engine: Engine) -> pa.Table:
        delays, moment = [], _FIRST_SECONDS
        while moment < _LAST_SECONDS and (delay := self._interrupt(engine, moment)) is not None:
            delays.append(delay)
            moment *= _STEP
        return pa.table({"delay": pa.array(delays, pa.float64())})

    def seconds(self, elapsed: float, result: pa.Table | None) -> float:
        return max(result["delay"].to_pylist(), default=0) if result else 0

    def _interrupt(self, engine: Engine, moment: float) -> float | None:
        """Returns the delay, or None if the query ended first."""
        pressed = []

        def press() -> None:
            pressed.append(time.perf_counter())
            os.kill(os.getpid(), signal.SIGINT)

        with tempfile.TemporaryDirectory() as folder:
            sql, timer = self.sql.replace("$dir", folder), threading.Timer(moment, press)
            try:
                timer.start()
                engine.collect(sql)
                timer.cancel()
                timer.join()
                time.sleep(0.01)  # for a signal that is on its way
            except KeyboardInterrupt:
                return time.perf_counter() - pressed[0]
        return None


def _queries(scale: float) -> dict[str, str]:
    def rows(millions: float) -> str:
        return f"(SELECT id, xxhash64(id) AS h FROM range({math.ceil(millions * 1e6 * scale)}))"

    def last(query: str) -> str:
        return f"SELECT max(id) FROM ({query} OFFSET 1)"

    many, some, few = rows(50), rows(20), rows(5)
    branches = (f"SELECT id + {n} FROM range({n}) WHERE id % 7 = {n % 7}" for n in range(math.ceil(90_000 * scale)))
    return {
        "prepare-union": " UNION ALL ".join(list(branches)[:90_000]),
        "prepare-constant": "SELECT levenshtein(repeat('a', 1000000), repeat('b', 1000000))",
        "empty-filter": "SELECT id FROM range(1000000000000000) WHERE id % 7 > 7",
        "parquet-scan": "SELECT max(xxhash64(*)) FROM lineitem",
        "groups": f"SELECT max(n) FROM (SELECT count(*) AS n FROM {many} GROUP BY h)",
        "distinct": f"SELECT count(DISTINCT string(h)) FROM {some}",
        "percentiles": f"SELECT percentile(h, array(0.1, 0.3, 0.5, 0.7, 0.9)), approx_percentile(h, 0.5) FROM {many}",
        "collections": f"SELECT size(collect_set(h)), mode(h) FROM {few}",
        "listagg": f"SELECT length(listagg(string(id)) WITHIN GROUP (ORDER BY h)) FROM {few}",
        "hash-join": f"SELECT max(b.id) FROM {many} a JOIN {many} b ON a.h = b.h",
        "join-without-output": f"SELECT * FROM {few} a JOIN {few} b ON a.id + b.id < 0",
        "sort": last(f"SELECT id FROM {many} ORDER BY h"),
        "skewed-sort": last(f"SELECT id FROM {many} ORDER BY if(id = 0, h, h % 1000000000)"),
        "sort-of-arrays": last(f"SELECT id FROM {few} ORDER BY array(h, id)"),
        "window": f"SELECT max(s) FROM (SELECT min(id) OVER (ORDER BY h ROWS 1000000 PRECEDING) AS s FROM {some})",
        "recursion": """WITH RECURSIVE r(n) MAX RECURSION LEVEL 2000000000 AS (SELECT 1 UNION ALL SELECT n FROM r)
            SELECT max(n) FROM (SELECT n FROM r LIMIT 2000000000)""",
        "explode": "SELECT max(e) FROM range(1000000) LATERAL VIEW explode(sequence(id, id + 5000)) AS e",
        "long-strings": "SELECT max(length(upper(repeat(string(id), 10000)))) FROM range(1000000)",
        "huge-strings": "SELECT max(length(upper(repeat(string(id), 10000000)))) FROM range(1000000)",
        "lambdas": "SELECT exists(sequence(id, 999999), a -> exists(sequence(a, 999999), b -> b < 0)) FROM range(1)",
        "backtracking": "SELECT concat(repeat('a', 17), id) RLIKE '^(?=a)(a|aa|a)+$' FROM range(100000)",
        "write-gzip": "INSERT OVERWRITE DIRECTORY '$dir/new' USING parquet OPTIONS (compression 'gzip') TABLE lineitem",
        "write-csv": "INSERT OVERWRITE DIRECTORY '$dir/new' USING csv SELECT * FROM lineitem",
        "overwrite-csv": "INSERT OVERWRITE DIRECTORY '$dir' USING csv SELECT * FROM lineitem",
    }


def suite(scale: float) -> Suite:
    """Operators hold 5 to 50 million rows at scale 1: in memory, and then on disk."""
    queries, lineitem = _queries(scale), partial(data.tpch, scale, "lineitem")
    workloads = [Interrupted(name, sql, lineitem, peers=()) for name, sql in queries.items()]
    workloads += [
        Interrupted(f"{name}-spilled", queries[name], peers=(), megabytes=math.ceil(200 * scale))
        for name in ("groups", "hash-join", "sort", "window")
    ]
    return Suite(workloads, [AtMost(workload.name, _TARGET_SECONDS, "s") for workload in workloads], Method(runs=1))
