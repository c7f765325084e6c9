"""What two replies to one query come to."""

import math
import re
from collections import Counter
from enum import Enum


class Verdict(Enum):
    SAME = "the same rows and types"
    SAME_ERROR = "the same error condition"
    DIGITS = "allowed: the last digits of floating-point numbers"
    CANCELLED = "allowed: the last digits of huge terms of a statistic, which cancel"
    UNNEEDED = "allowed: Spark fails on a value that the result does not need"
    UNORDERED = "allowed: what SQL leaves unordered"
    LENIENT = "Spark fails, and we answer"
    CHANCE = "depends on chance or on the environment"
    INTERPRETED = "the same as Spark's generated code, from which its interpreter differs"
    MISPLANNED = "the same as Spark without a rule of its optimizer, which changes its answer"
    KNOWN = "other rows, by a known fault of Spark's"
    SPARK_BREAKS = "Spark lets a Java exception through, by a known fault, and we answer"
    SETTING = "depends on a setting that we do not model"
    NO_TABLE = "needs a table, variable or UDF that we could not make"
    REFUSED = "Spark answers, and we refuse what is not supported"
    FAILED = "Spark answers, and we give another error"
    REFUSED_ERROR = "Spark fails, and we refuse what is not supported"
    UNNAMED_ERROR = "both fail, and Spark's error has no condition"
    OTHER_ERROR = "both fail, with different conditions"
    WRONG = "WRONG: other rows or types"
    BUG = "WRONG: an internal error"


FAULTS = (Verdict.WRONG, Verdict.BUG)

_REFUSAL = re.compile(r"UNSUPPORTED|UNRESOLVED_ROUTINE|UNRESOLVABLE_TABLE_VALUED_FUNCTION|LIMIT_EXCEEDED")
_UNNAMED = re.compile(r"[a-z]|^_LEGACY|^INTERNAL_ERROR")
_FLOATING = re.compile(r"(-?\d+\.\d+(?:E-?\d+)?)")
_TOLERANCE = 1e-12


def judge(ours, theirs, ordered=False):
    if ours.get("error") == "INTERNAL_ERROR":
        return Verdict.BUG
    if "error" in ours and "error" in theirs:
        return _judge_errors(ours["error"], theirs["error"])
    if "error" in ours:
        return Verdict.REFUSED if _REFUSAL.search(ours["error"]) else Verdict.FAILED
    if "error" in theirs:
        return Verdict.LENIENT

    if ours["types"] != theirs["types"] or len(ours["rows"]) != len(theirs["rows"]):
        return Verdict.WRONG
    rows, wanted = (reply["rows"] if ordered else sorted(reply["rows"], key=repr) for reply in (ours, theirs))
    if rows == wanted:
        return Verdict.SAME

    inexact = ["double" in kind for kind in ours["types"]]
    pairs = (cells for row, other in zip(rows, wanted, strict=True) for cells in zip(row, other, inexact, strict=True))
    return Verdict.DIGITS if all(a == b or (near and _close(a, b)) for a, b, near in pairs) else Verdict.WRONG


def _judge_errors(ours, theirs):
    if ours.split(".")[0] == theirs.split(".")[0]:
        return Verdict.SAME_ERROR
    if _REFUSAL.search(ours):
        return Verdict.REFUSED_ERROR
    return Verdict.UNNAMED_ERROR if _UNNAMED.search(theirs) else Verdict.OTHER_ERROR


def _close(a, b):
    """Compare two texts, allowing for the last digits of each number in them."""
    ours, theirs = _FLOATING.split(a or ""), _FLOATING.split(b or "")
    numbers = zip(map(float, ours[1::2]), map(float, theirs[1::2]), strict=False)
    return ours[::2] == theirs[::2] and all(math.isclose(x, y, rel_tol=_TOLERANCE) for x, y in numbers)


class Tally(Counter):
    """Counts verdicts, and prints the queries of those that it is told to show."""

    def __init__(self, shown=FAULTS):
        super().__init__()
        self._shown = shown

    def add(self, verdict, place, sql, ours, theirs):
        self[verdict] += 1
        if verdict in self._shown:
            print(f"{verdict.name} {place}\n{sql}")
            print(f"  ours:  {_brief(ours, theirs)}\n  Spark: {_brief(theirs, ours)}\n", flush=True)

    def report(self):
        print("| outcome | count |\n| --- | ---: |")
        for verdict in Verdict:
            if self[verdict] or verdict in FAULTS:
                print(f"| {verdict.value} | {self[verdict]:,} |")
        print(f"| all | {self.total():,} |\n")

    def faults(self):
        return sum(self[verdict] for verdict in FAULTS)


def shown_verdicts(parser, default=FAULTS):
    """Give a command the option that says which queries to print."""
    names = ", ".join(verdict.name for verdict in Verdict)
    parser.add_argument("--show", nargs="+", type=Verdict.__getitem__, default=default, help=f"any of {names}")


def _brief(reply, other):
    """Return an error, or the types and the rows that the other reply lacks."""
    if "error" in reply:
        return f"{reply['error']} {reply.get('message', '')[:600]}"
    others = set(map(tuple, other.get("rows", [])))
    rows = [row for row in reply["rows"] if tuple(row) not in others]
    return f"{reply['types']}, {len(reply['rows'])} rows, with {rows}"[:1000]
