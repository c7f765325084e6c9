"""Run TPC-H and TPC-DS in Spark with the plugin on. Check Spark's answers, and that no operator is left to Spark.

The answers are held against the digests that tpc.py records. The plans without AQE, which do not depend on timing, are
held against tpc_plans/, which --record writes.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from tpc import DIGESTS, LAST_LIMIT, digest, views

from bench import data

SCALE = 0.1
SPARKS = {"4.1": "4.1.4", "4.3": "4.3.0"}
PLANS = Path(__file__).with_name("tpc_plans")

# What holds no rows, or is the final collect.
FRAMES = re.compile(
    "Fuseline.*|AdaptiveSparkPlan|.*QueryStage|AQEShuffleRead|Reused.*|Subquery.*|ColumnarToRow|CollectLimit"
    "|EmptyRelation|LocalTableScan|Scan"
)
STEPS = re.compile(
    r"(?:-> |\[|\| |Stage )(scan|filter|aggregate|[a-z ]+ join|sort|window|first|expand|limit|(?:aligned )?union)\b"
)


def start(version, jar):
    home = data.pyspark(SPARKS[version])
    sys.path.insert(0, str(home))
    os.environ.update(SPARK_HOME=str(home / "pyspark"), SPARK_LOCAL_IP="127.0.0.1")
    from pyspark.sql import SparkSession  # only now is it known which

    settings = {
        "spark.master": "local[2]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "3g",
        "spark.driver.extraClassPath": str(jar),
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m",
        "spark.plugins": "io.fuseline.spark.FuselinePlugin",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.maxToStringFields": "1000",
        "spark.sql.ui.explainMode": "simple",
        "spark.sql.warehouse.dir": tempfile.mkdtemp(dir=data.BUILD.parent / ".build"),
    }
    return SparkSession.builder.config(map=settings).getOrCreate()


def nodes(frame):
    """Yield the name and the line of each node that has run or will, leaving out what AQE has replaced."""
    skipped = None
    for line in frame._jdf.queryExecution().executedPlan().treeString().splitlines():
        margin, text = re.match(r"([ :+|-]*)(?:\*\(\d+\) )?(.*)", line).groups()
        if skipped is None or len(margin) < skipped:
            skipped = None
            if text == "== Initial Plan ==":
                skipped = len(margin)
            elif text.startswith("EmptyRelation"):
                skipped = len(margin) + 1
            if not text.startswith("=="):
                yield re.match(r"\w*", text).group(), text


def answer(spark, sql):
    """Return the digest of a query's answer, and the operators that were left to Spark."""
    frame = spark.sql(sql)
    types = [field.dataType.simpleString() for field in frame.schema]
    columns = [f"c{i}" for i in range(len(types))]
    texts = frame.toDF(*columns).selectExpr(*(f"CAST({column} AS STRING)" for column in columns))
    try:
        rows = [list(row) for row in texts.collect()]
    except Exception as error:  # the condition is the answer
        return error.getCondition(), set()
    return digest({"types": types, "rows": rows}), {name for name, _ in nodes(texts) if not FRAMES.fullmatch(name)}


def outline(spark, sql):
    spark.conf.set("spark.sql.adaptive.enabled", "false")
    parts = [
        f"[{', '.join(STEPS.findall(text))}]" if name == "FuselineStage" else name.removeprefix("Fuseline")
        for name, text in nodes(spark.sql(sql))
    ]
    spark.conf.unset("spark.sql.adaptive.enabled")
    return " ".join(part.replace("Exchange", "") or "Exchange" for part in parts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spark", choices=SPARKS, default="4.1")
    parser.add_argument("--jar", type=Path)
    parser.add_argument("--only", default="", help="a pattern for names such as tpcds q14a")
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()

    spark = start(options.spark, options.jar or data.BUILD.parent / "dist" / f"fuseline-spark-{options.spark}.jar")
    digests, golden = json.loads(DIGESTS.read_text()), PLANS / f"{options.spark}.json"
    plans, checked, faults = json.loads(golden.read_text()), 0, []

    for benchmark in ("tpch", "tpcds"):
        for statement in views(benchmark, SCALE):
            spark.sql(statement)

        for query, sql in data.queries(benchmark).items():
            name, wanted = f"{benchmark} {query}", digests[f"{benchmark}-{SCALE:g}"][query]
            if not re.search(options.only, name):
                continue

            got, left = answer(spark, sql)
            if got != wanted and answer(spark, LAST_LIMIT.sub("", sql))[0] != wanted:
                faults.append(f"{name} gives {got}, not {wanted}")
            if left:
                faults.append(f"{name} leaves to Spark: {', '.join(sorted(left))}")

            plan = outline(spark, sql)
            if not options.record and plan != plans.get(name):
                faults.append(f"{name} has another plan: {plan}")
            plans[name], checked = plan, checked + 1

    if options.record:
        golden.write_text(json.dumps(plans, indent=2) + "\n")
    print(*faults, f"{checked} queries on Spark {spark.version}, {len(faults)} faults", sep="\n")
    sys.exit(1 if faults or not checked else 0)


if __name__ == "__main__":
    main()
