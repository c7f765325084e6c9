"""Spark on local[2] with 8 GB in all: plain, with Comet, and with our plugin."""

import importlib
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from bench import data
from bench.engines import OURS, THREADS, Engine

PLUGIN_JAR = data.BUILD.parent / "dist" / "fuseline-spark-4.1.jar"
_COMET_ARTIFACT, _COMET_VERSION = "comet-spark-spark4.1_2.13", "1.2.0"

_COMMON = {
    "spark.master": f"local[{THREADS}]",
    "spark.driver.memory": "8g",
    "spark.driver.extraJavaOptions": "-Xss16m",  # a union is as deep as it has branches
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
    "spark.sql.shuffle.partitions": "4",
    "spark.sql.ui.retainedExecutions": "10",
    "spark.sql.warehouse.dir": str(data.BUILD / "bench" / "warehouse"),
}

_HALF_NATIVE = {"spark.driver.memory": "4g", "spark.memory.offHeap.enabled": "true", "spark.memory.offHeap.size": "4g"}


@dataclass(frozen=True)
class Setup:
    """One way to run Spark."""

    settings: Mapping[str, str] = field(default_factory=dict)
    version: str = "4.1.4"
    shows: str = ""  # a pattern that the plan must have, or else the figure would be plain Spark's
    lacks: str | None = None


_PLUGIN = {**_HALF_NATIVE, "spark.plugins": "io.fuseline.spark.FuselinePlugin"}
_FUSION = {
    "spark.sql.codegen.wholeStage.union.enabled": "true",
    "spark.sql.codegen.wholeStage.union.maxChildren": "100000",
}

# Its tuning guide asks for off-heap memory, its own shuffle and hash joins. It runs a range natively only if told to.
_COMET = {
    **_HALF_NATIVE,
    "spark.plugins": "org.apache.spark.CometPlugin",
    "spark.shuffle.manager": "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
    "spark.comet.exec.forceShuffledHashJoin": "true",
    "spark.comet.exec.range.enabled": "true",
}

# In the order in which they run.
SETUPS = {
    "spark": Setup(lacks="Comet|Fuseline"),
    "spark-4.3": Setup(_FUSION, version="4.3.0", shows=r"\* Union"),
    "comet": Setup(_COMET, shows="Comet"),
    "unfused": Setup({**_PLUGIN, "spark.fuseline.union.enabled": "false"}, lacks=r"union of \d+"),
    "no-detours": Setup({**_PLUGIN, "spark.fuseline.detour.enabled": "false"}, lacks=r"detours \["),
    OURS: Setup(_PLUGIN),
}


class Spark(Engine):
    """A session in a JVM of its own, which ends with this process. It has the Java UDF `root`."""

    def __init__(self, name: str) -> None:
        self._name, self._setup = name, SETUPS[name]
        self._tables: dict[str, Path] = {}

        home = data.pyspark(self._setup.version)
        sys.path.insert(0, str(home))
        os.environ.update(SPARK_HOME=str(home / "pyspark"), SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)

        self.version, class_path = self._setup.version, [compile_udf(home)]
        if name == "comet":
            artifact = f"org.apache.datafusion:{_COMET_ARTIFACT}:{_COMET_VERSION}"
            class_path.append(data.maven_jar(artifact, f"{_COMET_ARTIFACT}-{_COMET_VERSION}.jar"))
            self.version = f"{_COMET_VERSION} on {self.version}"
        elif "spark.plugins" in self._setup.settings:
            class_path.append(PLUGIN_JAR)

        settings = {**_COMMON, **self._setup.settings, "spark.driver.extraClassPath": ":".join(map(str, class_path))}
        self.sql = importlib.import_module("pyspark.sql")
        self.session = self.sql.SparkSession.builder.config(map=settings).getOrCreate()
        self.session.udf.registerJavaFunction("root", "Root", "double")

    def add_table(self, name: str, path: Path, *, in_memory: bool) -> None:
        if self._tables.get(name) != path:
            reader = self.session.read
            table = reader.csv(str(path), header=True) if path.suffix == ".csv" else reader.parquet(str(path))
            (table.cache() if in_memory else table).createOrReplaceTempView(name)
            self._tables[name] = path

    def collect(self, sql: str) -> pa.Table:
        frame = self.session.sql(sql)
        rows, names = frame.collect(), frame.columns
        return pa.table([[row[index] for row in rows] for index in range(len(names))], names=names)

    def cancel(self) -> None:
        self.session.sparkContext.cancelAllJobs()

    def is_alive(self) -> bool:
        return self.session.sparkContext._gateway.proc.poll() is None

    def check_last_plan(self, ours_shows: str) -> None:
        """Raises an error unless the last query ran as this setup means it to."""
        session = self.session._jsparkSession
        session.sparkContext().listenerBus().waitUntilEmpty(600_000)
        plan = session.sharedState().statusStore().executionsList().last().physicalPlanDescription()

        shows = ours_shows if self._name == OURS else self._setup.shows
        if not re.search(shows, plan):
            raise RuntimeError(f"Its plan lacks {shows}")
        if self._setup.lacks and re.search(self._setup.lacks, plan):
            raise RuntimeError(f"Its plan has {self._setup.lacks}")


def compile_udf(home: Path) -> Path:
    """Returns a folder with the class Root, compiled against the PySpark in a folder."""
    classes, source = home / "udf", Path(__file__).with_name("Root.java")
    if not (classes / "Root.class").exists():
        subprocess.run(["javac", "-proc:none", "-cp", f"{home}/pyspark/jars/*", "-d", classes, source], check=True)
    return classes
