"""Compare TPC-H and TPC-DS with Spark, in values and types.

With --live, Spark answers. Without it, the answers are held against digests of Spark's, which --record writes.
"""

import argparse
import hashlib
import json
import re
import sys
from pathlib import Path

from remembered import RememberedSpark
from verdicts import Tally, Verdict, judge

from bench import data
from engine import Engine

DIGESTS = Path(__file__).with_name("tpc_digests.json")
LAST_LIMIT = re.compile(r"\bLIMIT\s+\d+\s*\Z", re.IGNORECASE)


def views(benchmark, scale):
    """Yield a statement for each table. The generator has a newer name for one column than the queries have."""
    for name, path in getattr(data, benchmark)(scale).items():
        renamed = ", c_last_review_date_sk AS c_last_review_date" if (benchmark, name) == ("tpcds", "customer") else ""
        yield f"CREATE OR REPLACE TEMPORARY VIEW {name} AS SELECT *{renamed} FROM parquet.`{path}`"


def digest(reply):
    """Return a short text that stands for the types and the rows, in any order and with doubles to nine digits."""
    if "error" in reply:
        return reply["error"]

    def rounded(cell, kind):
        return f"{float(cell):.8e}" if cell and kind == "double" else cell

    rows = sorted(json.dumps(list(map(rounded, row, reply["types"]))) for row in reply["rows"])
    return f"{len(rows)} rows, {hashlib.sha256(json.dumps([reply['types'], rows]).encode()).hexdigest()[:16]}"


def compare_live(sql, engine, spark):
    """Return the verdict and both replies. If a LIMIT may have cut through ties, they are those without it."""
    ours, theirs = engine.ask(sql), spark.ask(sql)
    if (verdict := judge(ours, theirs, ordered=True)) != Verdict.WRONG:
        return verdict, ours, theirs

    if judge(ours, theirs) == Verdict.WRONG and LAST_LIMIT.search(sql):
        ours, theirs = engine.ask(LAST_LIMIT.sub("", sql)), spark.ask(LAST_LIMIT.sub("", sql))
    return Verdict.UNORDERED if judge(ours, theirs) in (Verdict.SAME, Verdict.DIGITS) else verdict, ours, theirs


def compare_digest(sql, engine, recorded):
    got = digest(engine.ask(sql))
    if got == recorded:
        return Verdict.SAME, {}, {}
    if LAST_LIMIT.search(sql) and digest(engine.ask(LAST_LIMIT.sub("", sql))) == recorded:
        return Verdict.UNORDERED, {}, {}
    return Verdict.WRONG, {"error": got}, {"error": recorded}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=0.1)
    parser.add_argument("--only", choices=("tpch", "tpcds"))
    parser.add_argument("--live", action="store_true")
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()

    agreeing = (Verdict.SAME, Verdict.SAME_ERROR, Verdict.DIGITS, Verdict.UNORDERED)
    tally, digests = Tally(shown=set(Verdict) - set(agreeing)), json.loads(DIGESTS.read_text())

    for benchmark in [options.only] if options.only else ["tpch", "tpcds"]:
        topic, setup = f"{benchmark}-{options.scale:g}", list(views(benchmark, options.scale))
        with Engine() as engine, RememberedSpark(topic, setup) as spark:
            for statement in setup:
                engine.run(statement)

            for name, sql in data.queries(benchmark).items():
                if options.live or options.record:
                    verdict, ours, theirs = compare_live(sql, engine, spark)
                    digests.setdefault(topic, {})[name] = digest(theirs)
                else:
                    verdict, ours, theirs = compare_digest(sql, engine, digests[topic][name])
                tally.add(verdict, f"{topic} {name}", "", ours, theirs)

    if options.record:
        DIGESTS.write_text(json.dumps(digests, indent=2) + "\n")
    tally.report()
    sys.exit(0 if set(tally) <= set(agreeing) else 1)


if __name__ == "__main__":
    main()
