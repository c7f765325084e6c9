"""Generate queries, and compare the engine's values, types and error conditions with Spark's.

A round has one query for each function, and a few for casts and for each shape of query. A query depends only on the
seed, its subject and its round, so a new function changes no other's queries.
"""

import argparse
import itertools
import re
import sys
from functools import partial
from random import Random

import calls
import shapes
from remembered import RememberedSpark
from verdicts import FAULTS, Tally, Verdict, judge, shown_verdicts

from engine import Engine, functions

ZONES = ["UTC", "UTC", "America/Los_Angeles", "Australia/Lord_Howe", "+05:45"]
OF_THE_MOMENT = re.compile(r"current_|now|localtimestamp|version|session_user|window_time|input_file|shuffle")
INVALID = re.compile(r"DATATYPE_MISMATCH|WRONG_NUM_ARGS|NON_FOLDABLE|UNEXPECTED_INPUT|INVALID_LAMBDA|INVALID_INLINE")
BY_CHANCE = re.compile(
    r"\b(randn?|uuid|unix_timestamp)\(\)|\b(uniform|aes_encrypt)\(|\buuid\(NULL|\brandstr\([^,]*\) FROM"
)
ATTEMPTS = 8

OF_A_VALUE = re.compile(r"CAST_|ARITHMETIC_OVERFLOW|NUMERIC_VALUE_OUT_OF_RANGE|DIVIDE_BY_ZERO|REMAINDER_BY_ZERO")
TOTALS = re.compile(r"(try_)?(sum|avg)$")
STATISTICS = re.compile(r"(try_)?avg$|regr_|covar_|corr$|var_|stddev|skewness|kurtosis")
HUGE = re.compile(r"\d{16}|e18|e300|E38|Infinity")

# By seed, subject and round. docs/compatibility.md says what Spark gets wrong in each.
SPARK_FAULTS = {"1 element_at 15", "1 subquery-0 7", "1 subquery-0 42"}


def subjects():
    """Return a way to make a query, by the name of what it is about."""
    found = {}
    for function in functions():
        if not OF_THE_MOMENT.match(function["name"]):
            maker = calls.cast if function["name"] == "cast" else partial(getattr(calls, function["kind"]), function)
            found[function["name"]] = maker

    found |= {f"cast-{i}": calls.cast for i in range(20)}
    found |= {f"tree-{i}": calls.tree for i in range(10)}
    return found | {f"{shape.__name__}-{i}": partial(shapes.query, shape) for shape in shapes.SHAPES for i in range(3)}


def generate(make, random, engine):
    """Return a question. Most that the engine finds invalid are drawn again, as they say less for Spark's time."""
    settings = random.random() < 0.6, random.choice(ZONES)

    def ask(sql):
        return engine.ask(sql, *settings)

    for _ in range(1 if random.random() < 0.2 else ATTEMPTS):
        sql = make(random, engine, ask)
        if not INVALID.match(ask(sql).get("error", "")):
            break
    return sql, *settings


def excuse(verdict, name, sql, ours, theirs):
    """Return the verdict on a query, given what a comparison alone made of it."""
    if verdict == Verdict.LENIENT and OF_A_VALUE.match(theirs["error"]):
        # A NULL operand settles the result, or only a running total overflows.
        unneeded = TOTALS.match(name) or all(row[-1] is None for row in ours["rows"])
        return Verdict.UNNEEDED if unneeded else verdict
    if verdict != Verdict.WRONG or ours["types"] != theirs["types"]:
        return verdict
    if BY_CHANCE.search(sql):
        return Verdict.CHANCE

    pairs = zip(sorted(ours["rows"], key=repr), sorted(theirs["rows"], key=repr), strict=False)
    differences = {(row[-1], other[-1]) for row, other in pairs if row != other}
    if not differences:
        return verdict
    if name == "levenshtein" and differences == {(None, "-1")}:
        return Verdict.INTERPRETED  # asking again does not tell, since the interpreter also folds constants
    if name in ("try_sum", "try_avg") and all(other is None for _, other in differences):
        return Verdict.UNORDERED  # Spark's running total overflowed, as in another order of rows it would not
    if name in ("skewness", "kurtosis", "corr") and all(map(_cancels_alike, differences)):
        return Verdict.DIGITS
    if STATISTICS.match(name) and HUGE.search(sql) and ours["types"][-1] == "double":
        return verdict if any(None in pair for pair in differences) else Verdict.CANCELLED
    return verdict


def _cancels_alike(pair):
    """Report whether two ratios agree as far as they can: one near zero is what is left of terms near one."""
    return None not in pair and abs(float(pair[0]) - float(pair[1])) < 1e-12


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, help="how many to run; by default, one round")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a pattern for the subjects")
    shown_verdicts(parser, default=(*FAULTS, Verdict.FAILED))
    options = parser.parse_args()

    chosen = {name: make for name, make in subjects().items() if re.search(options.only, name)}
    places = ((name, number) for number in itertools.count() for name in chosen)
    tally = Tally(options.show)

    with Engine() as engine, RememberedSpark(f"fuzz-{options.seed}") as spark:
        for name, number in itertools.islice(places, options.queries or len(chosen)):
            place = f"{options.seed} {name} {number}"
            question = sql, ansi, zone = generate(chosen[name], Random(place), engine)
            ours, theirs = engine.ask(*question), spark.ask(*question)

            verdict = excuse(judge(ours, theirs), name, sql, ours, theirs)
            if verdict == Verdict.WRONG and place in SPARK_FAULTS:
                verdict = Verdict.KNOWN
            elif verdict == Verdict.WRONG and judge(ours, spark.ask(*question, generated=True)) == Verdict.SAME:
                verdict = Verdict.INTERPRETED
            tally.add(verdict, f"{name}:{number},ansi={ansi},{zone}", sql, ours, theirs)

    tally.report()
    sys.exit(1 if tally.faults() or tally[Verdict.FAILED] else 0)


if __name__ == "__main__":
    main()
