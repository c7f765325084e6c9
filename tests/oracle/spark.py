"""Real Spark, on loopback and in a process of its own, answering queries as text."""

import json
import os
import subprocess
import tempfile
from contextlib import AbstractContextManager
from importlib.util import find_spec
from pathlib import Path

PROGRAM = Path(__file__).with_name("SparkAnswer.java")

OPENED = ["java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch", "sun.util.calendar"]

# None of these changes what a query means. They spare a small one the costs that only a cluster repays.
SETTINGS = {
    "master": "local[1]",
    "driver.host": "127.0.0.1",
    "ui.enabled": "false",
    "log.level": "OFF",
    "broadcast.compress": "false",
    "broadcast.checksum": "false",
    "shuffle.compress": "false",
    "shuffle.checksum.enabled": "false",
    "buffer.pageSize": "256k",
    "sql.shuffle.partitions": "1",
    "sql.adaptive.enabled": "false",
    "sql.artifact.isolation.enabled": "false",
    "sql.codegen.aggregate.fastHashMap.capacityBit": "10",
    "sql.dataFrameQueryContext.enabled": "false",
}


class Oracle(AbstractContextManager):
    def __init__(self):
        jars = Path(find_spec("pyspark").origin).with_name("jars")
        options = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED]
        options += [f"-Dspark.{name}={value}" for name, value in SETTINGS.items()]
        options += ["-Xmx3g", "-Xmn512m", "-Xss8m", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8"]

        self._folder, self._fresh = tempfile.TemporaryDirectory(), False
        self._log = Path(self._folder.name, "log")
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                ["java", *options, "-cp", jars / "*", PROGRAM.resolve()],
                cwd=self._folder.name,
                env=os.environ | {"SPARK_LOCAL_IP": "127.0.0.1"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            )

    def __exit__(self, *_):
        self._process.communicate()
        self._folder.cleanup()

    def reset(self):
        """Forget the views and settings of earlier statements."""
        self._fresh = True

    def ask(self, sql, ansi=True, timezone="UTC", without=None):
        """Return names, types and rows of values cast to strings, or the condition of an error.

        Spark answers without one rule of its optimizer, if that is named.
        """
        rule = f"org.apache.spark.sql.catalyst.optimizer.{without}" if without else ""
        question = {"sql": sql, "ansi": ansi, "timezone": timezone, "without": rule, "reset": self._fresh}
        self._fresh = False
        print(json.dumps(question), file=self._process.stdin, flush=True)
        if reply := self._process.stdout.readline():
            return json.loads(reply)
        raise RuntimeError(f"Spark ended on {sql}\n{self._log.read_text()[-4000:]}")
