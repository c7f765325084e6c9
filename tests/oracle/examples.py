"""Run the examples in Spark's function registry, and compare with what Spark answers to them."""

import argparse
import re
import sys

from excuses import excuse
from remembered import RememberedSpark
from verdicts import Tally, Verdict, judge, shown_verdicts

from engine import Engine

EXAMPLE = re.compile(r"^\s*> (SELECT\b.*?);\s*$", re.MULTILINE | re.DOTALL | re.IGNORECASE)


def examples(spark):
    """Yield each example that needs no setting, after its function's name and its place."""
    for [name] in spark.ask("SHOW SYSTEM FUNCTIONS")["rows"]:
        description = "\n".join(line for [line] in spark.ask(f"DESCRIBE FUNCTION EXTENDED `{name}`").get("rows", []))
        for number, sql in enumerate(EXAMPLE.findall(description.split("> SET ")[0]), 1):
            yield name, number, sql


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    shown_verdicts(parser)
    tally = Tally(parser.parse_args().show)

    with RememberedSpark("examples") as spark, Engine() as engine:
        for name, number, sql in examples(spark):
            ours = engine.ask(sql)
            if ours.get("error") == "UNRESOLVED_ROUTINE":
                tally.add(Verdict.REFUSED, name, sql, ours, {"error": "not asked"})
                continue

            theirs = spark.ask(sql)
            tally.add(excuse(judge(ours, theirs), name, number, sql, ours, theirs), name, sql, ours, theirs)

    tally.report()
    sys.exit(1 if tally.faults() else 0)


if __name__ == "__main__":
    main()
