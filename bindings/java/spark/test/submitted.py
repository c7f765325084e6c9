"""PySpark jobs that check their own answers and plans. It takes the name of one, and a folder."""

import importlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa

from bench import answers, data

_QUERY = """
    SELECT k, count(*), sum(twice(v)), max(crc32(s)) FROM (
        SELECT id % 5 k, id v, to_csv(struct(id)) s FROM parquet.`{folder}` WHERE id > 10
        UNION ALL
        SELECT id % 3, id + (SELECT count(*) FROM range(7)), 'y' FROM range(1000)
    ) GROUP BY k ORDER BY k
"""

_SCALE = 0.01
_KILLED_IN = ("q5", "q18")


def _plain(spark: Any, _: Path) -> None:
    """Where the plugin cannot run, Spark does."""
    frame = spark.sql("SELECT sum(id + 1) FROM range(100)")
    assert frame.collect()[0][0] == sum(range(101))
    assert "Fuseline" not in _plan(frame), _plan(frame)


def _fused(spark: Any, folder: Path) -> None:
    """A union, a detour and a Python UDF."""
    spark.range(0, 10000, 1, 4).write.mode("overwrite").parquet(str(folder / "ids"))
    spark.udf.register("twice", lambda value: 2 * value, "bigint")

    sql = _QUERY.format(folder=folder / "ids")
    frame = spark.sql(sql)
    _check(spark, sql, frame.collect())
    assert all(text in _plan(frame) for text in ("FuselineStage", "union of 2", "detours [to_csv")), _plan(frame)


def _troubled(spark: Any, folder: Path) -> None:
    """TPC-H with speculation, while an executor is killed in the middle of some queries."""
    _fused(spark, folder)

    for name, path in data.tpch(_SCALE).items():
        spark.read.parquet(str(path)).repartition(4).write.parquet(str(folder / name))
        spark.read.parquet(str(folder / name)).createTempView(name)

    for name, sql in data.queries("tpch").items():
        spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "-1" if name in _KILLED_IN else "100k")
        frame = spark.sql(sql)
        _check(spark, sql, _collect_under_fire(spark, frame) if name in _KILLED_IN else frame.collect())
        assert "Fuseline" in _plan(frame), name


def _collect_under_fire(spark: Any, frame: Any) -> Any:
    """Kills an executor once some jobs of the query have left their shuffles there, and another is running."""
    _wait_for_executors(spark)
    tracker = spark.sparkContext.statusTracker()
    before = max(tracker.getJobIdsForGroup())

    with ThreadPoolExecutor() as pool:
        rows = pool.submit(frame.collect)
        _wait(lambda: any(job > before + 3 for job in tracker.getActiveJobsIds()) or rows.done())
        _wait(lambda: tracker.getJobInfo(before + 1).status == "SUCCEEDED")
        os.kill(_executors()[0], signal.SIGKILL)
        assert not rows.done(), "The query ended before the executor did."
        return rows.result()


def _executors() -> list[int]:
    """Returns the processes that our own worker has started."""
    return [int(child) for child in subprocess.check_output(["pgrep", "--parent", os.environ["WORKER_PID"]]).split()]


def _wait_for_executors(spark: Any) -> None:
    if not spark.sparkContext.master.startswith("local"):
        tracker = spark.sparkContext._jsc.sc().statusTracker()
        _wait(lambda: len(tracker.getExecutorInfos()) > 2)  # one is the driver

        # An executor takes tasks only once its plugins have started.
        spark.sparkContext._jsc.sc().range(0, 8, 1, 8).count()


def _wait(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline, "Spark took too long."
        time.sleep(0.01)


def _check(spark: Any, sql: str, rows: Any) -> None:
    def table(rows: Any) -> pa.Table:
        return pa.table({f"c{i}": list(column) for i, column in enumerate(zip(*rows, strict=True))})

    spark.conf.set("spark.fuseline.enabled", "false")
    difference = answers.difference(table(rows), table(spark.sql(sql).collect()))
    spark.conf.unset("spark.fuseline.enabled")
    assert difference is None, f"{difference} in {sql}"


def _plan(frame: Any) -> str:
    return str(frame._jdf.queryExecution().executedPlan().toString())


def _main(job: str, folder: Path) -> None:
    spark = importlib.import_module("pyspark.sql").SparkSession.builder.getOrCreate()
    _wait_for_executors(spark)
    {"plain": _plain, "fused": _fused, "troubled": _troubled}[job](spark, folder)
    print(f"The job '{job}' is right on Spark {spark.version}, {spark.sparkContext.master}.")
    spark.stop()


if __name__ == "__main__":
    _main(sys.argv[1], Path(sys.argv[2]))
