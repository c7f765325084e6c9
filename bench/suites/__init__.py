"""The suites. Each is a function of the scale. Workloads go to another process, so they must pickle."""

from collections.abc import Callable

from bench.suite import Suite
from bench.suites import cancel, files, floor, memory, scaling, spark, streaming, tpc, udfs, unions, web, writing

SUITES: dict[str, Callable[[float], Suite]] = {
    "scans": tpc.scans,
    "floor": floor.suite,
    "unions": unions.suite,
    "udfs": udfs.suite,
    "streaming": streaming.suite,
    "files": files.suite,
    "writing": writing.suite,
    "tpch": tpc.tpch,
    "tpcds": tpc.tpcds,
    "web": web.suite,
    "memory": memory.suite,
    "cancel": cancel.suite,
    "scaling": scaling.suite,
    "spark": spark.stages,
    "spark-jobs": spark.jobs,
    "spark-tpch": spark.tpch,
    "spark-tpcds": spark.tpcds,
}

# In the order in which they run, after the peers.
VARIANTS = (tpc.ONE_THREAD, tpc.TENTH, floor.SNAPPY, floor.COPY)
