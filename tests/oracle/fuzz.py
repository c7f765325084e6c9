"""Generate queries, and compare the engine's values, types and error conditions with Spark's.

A round has one query for each function, and a few for casts and for each shape of query. The first rounds also have
one for each alias. A query depends only on the seed, its subject and its round, so a new function changes no other's.
"""

import argparse
import itertools
import math
import re
import sys
from datetime import UTC, datetime
from functools import partial
from random import Random

import calls
import shapes
from remembered import RememberedSpark
from verdicts import FAULTS, Tally, Verdict, judge, shown_verdicts

from engine import Engine, functions

ZONES = ["UTC", "UTC", "America/Los_Angeles", "Australia/Lord_Howe", "+05:45"]
INVALID = re.compile(r"DATATYPE_MISMATCH|WRONG_NUM_ARGS|NON_FOLDABLE|UNEXPECTED_INPUT|INVALID_LAMBDA|INVALID_INLINE")
BY_CHANCE = re.compile(
    r"\b(randn?|random|uuid|unix_timestamp|current_\w+|curdate|now|localtimestamp|version|(session_)?user)\(\)"
    r"|\b(uniform|aes_encrypt|shuffle)\(|\buuid\(NULL|\brandstr\([^,]*\) FROM"
)
OWN_MAKERS = {"cast": calls.cast, "window_time": calls.time_window}
ATTEMPTS = 8
ALIAS_ROUNDS = 10

OF_A_VALUE = re.compile(r"CAST_|ARITHMETIC_OVERFLOW|NUMERIC_VALUE_OUT_OF_RANGE|DIVIDE_BY_ZERO|REMAINDER_BY_ZERO")
TOTALS = re.compile(r"(try_)?(sum|avg)$")
STATISTICS = re.compile(r"(try_)?avg$|regr_|covar_|corr$|var_|stddev|skewness|kurtosis")
HUGE = re.compile(r"\d{16}|e18|e300|E38|Infinity")

TODAY = "13:45:07'"  # a time without a date

# The largest index from the end has no opposite, which Spark's code overlooks. Its documentation has the answer.
OF_AN_INDEX = re.compile(r"(try_)?element_at$|split_part$")

# An optimizer must not change an answer. Where one of these rules changes Spark's, the engine may agree with either.
SECOND_OPINIONS = {
    "ConvertToLocalRelation": Verdict.INTERPRETED,  # it interprets what would be generated code over a table
    "PushProjectionThroughLimitAndOffset": Verdict.MISPLANNED,
}

# By seed, subject and round. Spark takes this call never to be NULL, and gives 0 or 8 for a NULL index.
SINGLED_OUT = {"1 element_at 15": Verdict.KNOWN}

# What fails the run.
DIFFERENCES = (*FAULTS, Verdict.LENIENT, Verdict.REFUSED, Verdict.FAILED, Verdict.REFUSED_ERROR, Verdict.OTHER_ERROR)


def subjects():
    """Return a way to make a query, by the name of what it is about."""
    found = {function["name"]: _maker(function) for function in functions()}
    found |= {f"cast-{i}": calls.cast for i in range(20)}
    found |= {f"tree-{i}": calls.tree for i in range(10)}
    return found | {f"{shape.__name__}-{i}": partial(shapes.query, shape) for shape in shapes.SHAPES for i in range(3)}


def aliases():
    """Return the same for the functions' other names."""
    named = ((function, alias) for function in functions() for alias in function.get("aliases", ()))
    return {alias: partial(calls.renamed, _maker(function), function["name"], alias) for function, alias in named}


def _maker(function):
    return OWN_MAKERS.get(function["name"]) or partial(getattr(calls, function["kind"]), function)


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
    if verdict == Verdict.LENIENT:
        return Verdict.SPARK_BREAKS if _breaks_spark(name, sql, theirs) else verdict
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
        return Verdict.CANCELLED if all(_is_finite(cell) for pair in differences for cell in pair) else verdict
    return verdict


def second_opinion(verdict, ours, ask):
    """Return the verdict once Spark has been asked again without each rule."""
    agreed = (found for rule, found in SECOND_OPINIONS.items() if judge(ours, ask(without=rule)) == Verdict.SAME)
    return next(agreed, verdict)


def _breaks_spark(name, sql, theirs):
    """Report whether Spark fails by one of the two faults of its own that the engine does not copy."""
    if "ArrayIndexOutOfBoundsException" in theirs["error"]:
        return bool(OF_AN_INDEX.match(name)) and "-2147483648" in sql
    return "key not found" in theirs["message"] and "INTERSECT ALL" in sql and ", (SELECT " in sql


def _is_finite(cell):
    return cell is not None and math.isfinite(float(cell))


def _cancels_alike(pair):
    """Report whether two ratios agree as far as they can: one near zero is what is left of terms near one."""
    return None not in pair and abs(float(pair[0]) - float(pair[1])) < 1e-12


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, help="how many to run; by default, one round")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a pattern for the subjects")
    shown_verdicts(parser, default=DIFFERENCES)
    options = parser.parse_args()

    others = aliases()
    chosen = {name: make for name, make in (subjects() | others).items() if re.search(options.only, name)}
    rounds = range(options.queries or 1)
    places = ((name, number) for number in rounds for name in chosen if number < ALIAS_ROUNDS or name not in others)
    tally = Tally(options.show)

    with Engine() as engine, RememberedSpark(f"fuzz-{options.seed}") as spark:
        for name, number in itertools.islice(places, options.queries or len(chosen)):
            place = f"{options.seed} {name} {number}"
            question = sql, ansi, zone = generate(chosen[name], Random(place), engine)
            ours, theirs = engine.ask(*question), spark.ask(*question)

            if TODAY in sql and judge(ours, theirs) == Verdict.WRONG:
                # The answer that was kept may be that of another day.
                question = f"{sql} -- {datetime.now(UTC):%F %R}", ansi, zone
                ours, theirs = engine.ask(*question), spark.ask(*question)

            verdict = excuse(judge(ours, theirs), name, sql, ours, theirs)
            if verdict in (Verdict.WRONG, Verdict.LENIENT):
                verdict = SINGLED_OUT.get(place) or second_opinion(verdict, ours, partial(spark.ask, *question))
            tally.add(verdict, f"{name}:{number},ansi={ansi},{zone}", sql, ours, theirs)

    tally.report()
    sys.exit(1 if any(tally[verdict] for verdict in DIFFERENCES) else 0)


if __name__ == "__main__":
    main()
