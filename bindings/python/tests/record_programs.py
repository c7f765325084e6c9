"""Runs the programs in parity/ on PySpark, and writes its answers under them. With --check it only compares them.

Answers are remembered under .build/ by the program's text, so Spark starts only for a program that it has not seen.
"""

import argparse
import functools
import hashlib
import json
import logging
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import programs

MEMORY = Path(__file__).resolve().parents[3] / ".build" / "spark-answers" / "dataframes.jsonl"

SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.extraJavaOptions": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.warehouse.dir": str(Path(tempfile.gettempdir()) / "fuseline-unused-warehouse"),
}


@functools.cache
def spark_names() -> dict[str, Any]:
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable, TZ=programs.PROCESS_ZONE)
    time.tzset()
    logging.disable(logging.CRITICAL)

    import pyspark.sql.functions

    spark = pyspark.sql.SparkSession.builder.master("local[1]").config(map=dict(SETTINGS)).getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    return programs.names_for(spark, pyspark.sql)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    checking = parser.parse_args().check

    MEMORY.parent.mkdir(parents=True, exist_ok=True)
    with MEMORY.open("a+") as memory:
        memory.seek(0)
        answers = dict(map(json.loads, memory))

        def answer(text: str) -> list[str]:
            key = hashlib.sha256((programs.PRELUDE + text).encode()).hexdigest()
            if key not in answers:
                answers[key] = programs.run(text, spark_names())
                print(json.dumps([key, answers[key]]), file=memory, flush=True)
            return [(programs.MARK + line).rstrip() for line in answers[key]]

        def paragraph(program: programs.Program) -> str:
            difference = [(programs.DIFFERENCE_MARK + line).rstrip() for line in program.difference]
            return "\n".join([program.text, *answer(program.text), *difference])

        for path in sorted(programs.FOLDER.glob("*.txt")):
            recorded = "\n\n".join(map(paragraph, programs.read(path))) + "\n"
            if not checking:
                path.write_text(recorded)
            elif recorded != path.read_text():
                sys.exit(f"{path} does not have PySpark's answers. To put them in, run {__file__}.")


if __name__ == "__main__":
    main()
