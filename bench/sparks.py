"""Spark on local[2] with 8 GB in all: plain, with Comet, and with our plugin."""

import importlib
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from bench import data
from bench.engines import OURS, THREADS, Engine

_PLUGIN_JAR = data.BUILD.parent / "dist" / "fuseline-spark-4.1.jar"
_COMET_ARTIFACT, _COMET_VERSION = "comet-spark-spark4.1_2.13", "1.2.0"

_COMMON = {
    "spark.master": f"local[{THREADS}]",
    "spark.driver.memory": "8g",
    "spark.driver.extraJavaOptions": "-Xss16m",  # a union is as deep as it has branches
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "ERROR",
    "spark.sql.shuffle.partitions": "4",
}

_HALF_NATIVE = {"spark.driver.memory": "4g", "spark.memory.offHeap.enabled": "true", "spark.memory.offHeap.size": "4g"}


@dataclass(frozen=True)
class Setup:
    """One way to run Spark."""

    settings: Mapping[str, str] = field(default_factory=dict)
    version: str = "4.1.4"
    plan_mark: str = ""  # what explain must show, or else the figure would be plain Spark's


def _plugin(**switches: str) -> Setup:
    ours = {f"spark.fuseline.{switch}.enabled": value for switch, value in switches.items()}
    plugin = {"spark.plugins": "io.fuseline.spark.FuselinePlugin", "spark.jars": str(_PLUGIN_JAR)}
    return Setup({**_HALF_NATIVE, **plugin, **ours}, plan_mark="" if switches else "FuselineStage")


_FUSION = "spark.sql.codegen.wholeStage.union"
_COMET = {
    "spark.plugins": "org.apache.spark.CometPlugin",
    "spark.shuffle.manager": "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
}

# In the order in which they run.
SETUPS = {
    "spark": Setup(),
    "spark-4.3": Setup({f"{_FUSION}.enabled": "true", f"{_FUSION}.maxChildren": "100000"}, version="4.3.0"),
    "comet": Setup({**_HALF_NATIVE, **_COMET}, plan_mark="Comet"),
    "unfused": _plugin(union="false"),
    "no-detours": _plugin(detour="false"),
    OURS: _plugin(),
}


class Spark(Engine):
    """A session in a JVM of its own, which ends with this process. It has the Java UDF `root`."""

    def __init__(self, name: str) -> None:
        self._setup = SETUPS[name]
        home = data.pyspark(self._setup.version)
        sys.path.insert(0, str(home))
        os.environ.update(SPARK_HOME=str(home / "pyspark"), SPARK_LOCAL_IP="127.0.0.1")

        self.version, class_path = self._setup.version, [_compile_udf(home)]
        if name == "comet":
            artifact = f"org.apache.datafusion:{_COMET_ARTIFACT}:{_COMET_VERSION}"
            class_path.append(data.maven_jar(artifact, f"{_COMET_ARTIFACT}-{_COMET_VERSION}.jar"))
            self.version = f"{_COMET_VERSION} on {self.version}"

        settings = {**_COMMON, **self._setup.settings, "spark.driver.extraClassPath": ":".join(map(str, class_path))}
        self.session = importlib.import_module("pyspark.sql").SparkSession.builder.config(map=settings).getOrCreate()
        self.session.udf.registerJavaFunction("root", "Root", "double")

    def add_table(self, name: str, path: Path, *, in_memory: bool) -> None:
        table = self.session.read.parquet(str(path))
        (table.cache() if in_memory else table).createTempView(name)

    def collect(self, sql: str) -> pa.Table:
        return pa.Table.from_pylist([row.asDict() for row in self.session.sql(sql).collect()])

    def check_plan(self, frame: Any) -> None:
        """Raises an error unless the accelerator takes part in a query."""
        plan = self.session._jvm.PythonSQLUtils.explainString(frame._jdf.queryExecution(), "simple")
        if self._setup.plan_mark not in plan:
            raise RuntimeError(f"The plan has no {self._setup.plan_mark}.")


def _compile_udf(home: Path) -> Path:
    classes, source = home / "udf", Path(__file__).with_name("Root.java")
    if not (classes / "Root.class").exists():
        subprocess.run(["javac", "-proc:none", "-cp", f"{home}/pyspark/jars/*", "-d", classes, source], check=True)
    return classes
