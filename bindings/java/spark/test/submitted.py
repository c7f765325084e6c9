"""A PySpark job that checks its own answers and plans. It takes a folder, and how many executors to wait for."""

import importlib
import sys
import time
from typing import Any

QUERY = """
    SELECT k, count(*), sum(twice(v)), max(crc32(s)) FROM (
        SELECT id % 5 k, id v, regexp_replace(string(id), '1+', 'x') s FROM parquet.`{folder}` WHERE id > 10
        UNION ALL
        SELECT id % 3, id + (SELECT count(*) FROM range(7)), 'y' FROM range(1000)
    ) GROUP BY k ORDER BY k
"""


def _wait_for_executors(spark: Any, count: int) -> None:
    deadline = time.monotonic() + 300
    while len(spark.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) <= count:  # one is the driver
        assert time.monotonic() < deadline, "The executors did not start."
        time.sleep(0.5)


def _main(folder: str, executors: int) -> None:
    spark = importlib.import_module("pyspark.sql").SparkSession.builder.getOrCreate()
    _wait_for_executors(spark, executors)
    spark.range(0, 10000, 1, 4).write.mode("overwrite").parquet(folder)
    spark.udf.register("twice", lambda value: 2 * value, "bigint")

    frame = spark.sql(QUERY.format(folder=folder))
    rows = frame.collect()
    plan = frame._jdf.queryExecution().executedPlan().toString()
    assert all(text in plan for text in ("FuselineStage", "union of 2 branches", "detours [regexp_replace")), plan

    spark.conf.set("spark.fuseline.enabled", "false")
    assert rows == spark.sql(QUERY.format(folder=folder)).collect()
    print(f"The plugin agrees with Spark on {spark.sparkContext.master}.")
    spark.stop()


if __name__ == "__main__":
    _main(sys.argv[1], int(sys.argv[2]))
