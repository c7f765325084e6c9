"""Spark with the plugin and one executor, which is a process of its own. Everything listens on loopback."""

import importlib
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from bench import data, sparks

_SETTINGS = {
    "spark.plugins": "io.fuseline.spark.FuselinePlugin",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",  # which leaves the processor to the executor
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
    "spark.sql.ui.retainedExecutions": "10",
    # A second attempt would hide a fault.
    "spark.task.maxFailures": "1",
    "spark.stage.maxConsecutiveAttempts": "1",
    # On a busy machine a late heartbeat is no fault.
    "spark.network.timeout": "600s",
}


class Executor:
    """The executor, and the session that sends it work. It has the Java UDF `root`."""

    def __init__(self, folder: Path, *, cores: int, heap_megabytes: int, settings: Mapping[str, str]) -> None:
        installed = data.pyspark("4.1.4")
        sys.path.insert(0, str(installed))

        # The worker writes its executor's logs into Spark's home.
        home = folder / "spark"
        home.mkdir()
        for name in ("bin", "jars", "python"):
            (home / name).symlink_to(installed / "pyspark" / name)

        os.environ.update(SPARK_HOME=str(home), SPARK_LOCAL_IP="127.0.0.1", SPARK_SCALA_VERSION="2.13")
        os.environ.update(SPARK_LOCAL_DIRS=str(folder), PYSPARK_PYTHON=sys.executable)

        own = {
            "spark.master": f"local-cluster[1,{cores},{heap_megabytes}]",
            "spark.executor.memory": f"{heap_megabytes}m",
            "spark.jars": str(sparks.PLUGIN_JAR),
            "spark.driver.extraClassPath": f"{sparks.compile_udf(installed)}:{sparks.PLUGIN_JAR}",
            "spark.executor.extraClassPath": str(sparks.compile_udf(installed)),
            "spark.sql.warehouse.dir": str(folder / "warehouse"),
        }
        builder = importlib.import_module("pyspark.sql").SparkSession.builder
        self.session = builder.config(map={**_SETTINGS, **own, **settings}).getOrCreate()
        self.session.udf.registerJavaFunction("root", "Root", "double")

        self.session.range(1).collect()  # which waits for the executor
        (self.process,) = self._processes()

    def collect(self, frame: Any) -> pa.Table:
        """Runs a dataframe, and checks that the plugin had a part in it."""
        rows, names = frame.collect(), frame.columns
        assert "FuselineStage" in frame._jdf.queryExecution().executedPlan().toString(), "Plain Spark ran it."
        return pa.table([[row[index] for row in rows] for index in range(len(names))], names=names)

    def check_alive(self) -> None:
        """Raises an error if the executor has died, even if the worker has started another."""
        assert self._processes() == [self.process], "The executor has died."

    def _processes(self) -> list[int]:
        driver = self.session.sparkContext._gateway.proc.pid
        command = ["pgrep", "--parent", str(driver), "--full", "CoarseGrainedExecutorBackend"]
        return [int(child) for child in subprocess.run(command, capture_output=True, check=False).stdout.split()]
