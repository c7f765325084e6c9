"""Run the queries of Spark's own SQL tests against the results that Spark recorded for them. No Spark is needed."""

import argparse
import re
import sys
from collections import Counter, defaultdict

from excuses import excuse
from tables import restate, standing_tables
from verdicts import Tally, Verdict, judge, shown_verdicts

from bench import data
from engine import Engine

LEAST_SHARE = 0.7  # of the SELECTs that need no table

RESULTS, INPUTS = "sql-tests/results/", "sql-tests/inputs/"
RECORD = re.compile(
    r"-- !query\n(.*?)\n-- !query schema\n(.*?)\n-- !query output\n(.*?)(?=\n-- !query\n|\Z)", re.DOTALL
)
COLUMN_ID = re.compile(r"#\d+")  # the suite blanks whatever looks like one
COMMENTS = re.compile(r"\A(?:\s+|--[^\n]*|/\*.*?\*/)*", re.DOTALL)
QUERY = re.compile(r"[(\s]*(select|with|values|from|table)\b", re.IGNORECASE)
SET = re.compile(r"(?:re)?set\s+(spark\.[\w.]+)\s*(?:=\s*(.*))?", re.IGNORECASE)
CHANGED_NAME = re.compile(
    r"(?:\b(?:table|view|into|overwrite|function)\s+(?:table\s+|if\s+(?:not\s+)?exists\s+)?"
    r"|^declare\s+(?:or\s+replace\s+)?(?:var(?:iable)?\s+)?)([\w.]+)",
    re.IGNORECASE,
)

# These choose how Spark runs a query, and not what it means.
HARMLESS_SETTINGS = re.compile(
    r"codegen|excludedRules|Broadcast|adaptive|cbo|Parallelism|shuffle|maxMetadata|\.join\.|cteRecursion"
)
DEFAULT_SETTINGS = re.compile(
    r"(?i)legacy.*=\s*(false|corrected)|(Aliases|Ordinal|PrecisionLoss)\s*=\s*true|Style\s*=\s*utf-8"
)

TOPICS = {
    "casts and coercion": r"typeCoercion|cast|type-coercion|literals|boolean",
    "dates, times and intervals": r"date|time|interval|extract\.",
    "numbers": r"int[248]|float|numeric|decimal|math|bitwise|arithmetic|ceil|operators\.|random",
    "strings": r"string|text|like|regexp|url|mask|binary|charvarchar|collation",
    "arrays, maps, JSON, CSV and XML": r"array|map|struct|higher-order|element_at|json|csv|xml|variant",
    "aggregates and windows": r"group|aggregat|window|having|count|percentile|mode|listagg|regression|pivot",
    "joins, subqueries and set operations": r"join|subquery|cte|with|union|except|intersect",
    "the rest": r"",
}


def recorded_reply(schema, output):
    if schema == "struct<>" and re.match(r"(org|java|scala)\.[\w.$]+(Exception|Error)", output):
        condition = re.search(r'"errorClass" : "([^"]*)"', output)
        return {"error": condition[1] if condition else output.split()[0]}
    return {"schema": schema, "output": output}


def as_recorded(reply):
    """Return a reply as a column of lines, because a recorded row cannot be taken apart again."""
    if "error" in reply:
        return reply

    text = "\n".join("\t".join("NULL" if cell is None else cell for cell in row).rstrip() for row in reply["rows"])
    return {"types": [",".join(reply["types"])], "rows": _lines(COLUMN_ID.sub("#x", text))}


def with_our_types(recorded, ours):
    """Return a recorded reply in the same shape. Its schema is cut at our types, since names may hold anything."""
    if "error" in recorded:
        return recorded

    kinds = ours.get("types", [])
    pattern = ",".join(f"(?>.*?:{re.escape(kind)}(?=,|>$))" for kind in kinds)
    fits = re.fullmatch(f"struct<{pattern}>", recorded["schema"], re.DOTALL)
    return {"types": [",".join(kinds) if fits else recorded["schema"]], "rows": _lines(recorded["output"])}


def _lines(text):
    return [[line.rstrip()] for line in text.split("\n") if line.strip()]


class Session:
    """The engine as it goes through one file, and what it could not follow of that file's statements."""

    def __init__(self, engine, jar, file):
        self._engine, self._lost_names, self._lost_settings = engine, set(), set()
        engine.reset()
        engine.run("SET timezone = America/Los_Angeles")
        engine.run(f"SET ansi = {not file.startswith('nonansi/')}")

        if file.startswith(("udaf/", "udtf/")):
            self._lost_names |= {"udaf", "udtf"}
        if file.startswith("timestampNTZ/"):
            self._lost_settings.add("spark.sql.timestampType")
        for settings in re.findall(r"^--SET (.*)", _input_with_imports(jar, file), re.MULTILINE):
            for setting in settings.split(","):
                self.follow(f"SET {setting}")

    def follow(self, statement):
        """Do what a statement did in Spark, or note that what it touched can no longer be trusted."""
        failed = "error" in self._engine.run(restate(statement, self._engine))

        if setting := SET.match(statement):
            self._lost_settings.discard(setting[1])
            if (
                failed
                and setting[2]
                and not (HARMLESS_SETTINGS.search(setting[1]) or DEFAULT_SETTINGS.search(statement))
            ):
                self._lost_settings.add(setting[1])
        elif re.match(r"use\b", statement, re.IGNORECASE):
            self._lost_settings.add("the current database")
        else:
            names = {name.lower().split(".")[-1] for name in CHANGED_NAME.findall(statement)}
            if not failed and re.match("create|drop", statement, re.IGNORECASE):
                self._lost_names -= names
            if failed or self._needs_lost_name(statement):
                self._lost_names |= names

    def obstacle(self, query, verdict):
        """Return why a query need not agree with Spark, if there is a reason."""
        if self._needs_lost_name(query):
            return Verdict.NO_TABLE
        return Verdict.SETTING if self._lost_settings and verdict != Verdict.REFUSED else None

    def _needs_lost_name(self, sql):
        return not self._lost_names.isdisjoint(re.findall(r"\w+", sql.lower()))


def _input_with_imports(jar, file):
    text = jar.read(INPUTS + file).decode()
    imported = re.findall(r"^--IMPORT (\S+)", text, re.MULTILINE)
    return text if "--SET" in text else "\n".join([text, *(jar.read(INPUTS + name).decode() for name in imported)])


def run_file(engine, jar, file, standing, tally):
    """Yield the verdict on each query that Spark answered, and whether it is a SELECT that needs no table."""
    text = jar.read(f"{RESULTS}{file}.out").decode(errors="replace")
    session = Session(engine, jar, file)
    for name, query in standing.items():
        if re.search(rf"\b{name}\b", text, re.IGNORECASE):
            engine.run(f"CREATE TEMPORARY VIEW {name} AS {query}")

    for number, (sql, schema, output) in enumerate(RECORD.findall(text), 1):
        sql, recorded = COMMENTS.sub("", sql), recorded_reply(schema, output)
        if file.startswith("udf/"):
            sql = re.sub(r"(?i)\budf\s*\(", "coalesce(", sql)  # the suite's udf gives back its argument
        if not QUERY.match(sql) or re.search(r"\binsert\s+(into|overwrite)\b", sql, re.IGNORECASE):
            if "error" not in recorded and not re.match("desc|show|explain|analyze", sql, re.IGNORECASE):
                session.follow(sql)
            continue

        reply = engine.run(sql)
        ours, theirs = as_recorded(reply), with_our_types(recorded, reply)
        verdict = judge(ours, theirs, ordered=theirs.get("rows", []) != sorted(theirs.get("rows", [])))
        if verdict not in (Verdict.SAME, Verdict.SAME_ERROR, Verdict.DIGITS, Verdict.BUG):
            verdict = session.obstacle(sql, verdict) or excuse(verdict, file, number, sql, ours, theirs)

        tally.add(verdict, f"{file}:{number}", sql, ours, theirs)
        if "error" not in recorded:
            yield verdict, _needs_no_table(sql)


def _needs_no_table(sql):
    """Report whether a query is a SELECT whose only FROMs are those of extract, trim and their like."""
    outside_calls = re.sub(r"(?is)\b(extract|trim|substring|substr|overlay)\s*\(.*?\bfrom\b", "", sql)
    return sql.lower().startswith("select") and not re.search(r"(?i)(?<!distinct )\bfrom\b", outside_calls)


def report_shares(shares):
    print("| topic | queries | Spark's answer | those without a table | Spark's answer |\n| --- |" + " ---: |" * 4)
    for topic in [*TOPICS, "all"]:
        counts = shares[topic]
        cells = (f"{counts[key]:,} | {counts[key, 'agreed'] / max(counts[key], 1):.0%}" for key in ("any", "plain"))
        print(f"| {topic} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the names of the files")
    shown_verdicts(parser)
    options = parser.parse_args()

    tally, shares = Tally(options.show), defaultdict(Counter)
    with data.spark_tests() as jar, Engine(hive=True) as engine:
        standing = standing_tables(jar)
        files = [match[1] for name in jar.namelist() if (match := re.fullmatch(rf"{RESULTS}(.*\.sql)\.out", name))]
        for file in sorted(filter(re.compile(options.only).search, files)):
            topic = next(topic for topic, pattern in TOPICS.items() if re.search(pattern, file))
            for verdict, plain in run_file(engine, jar, file, standing, tally):
                keys = ["any", "plain"] if plain else ["any"]
                if verdict in (Verdict.SAME, Verdict.DIGITS, Verdict.UNORDERED):
                    keys += [(key, "agreed") for key in keys]
                shares[topic].update(keys)
                shares["all"].update(keys)

    tally.report()
    report_shares(shares)
    too_few = not options.only and shares["all"]["plain", "agreed"] < LEAST_SHARE * shares["all"]["plain"]
    sys.exit(1 if tally.faults() or too_few else 0)


if __name__ == "__main__":
    main()
