"""Why an answer to one of Spark's own tests may differ from the recorded one."""

import re

from verdicts import Verdict, judge

_CHANCE = re.compile(
    r"\b(rand|randn|random|randstr|uniform|uuid|shuffle|now|curdate|version|localtimestamp|current_\w+|session_user|user"
    r"|spark_partition_id|monotonically_increasing_id|input_file_\w+|tablesample|aes_encrypt)\b"
    r"|\bunix_timestamp\(\)",
    re.IGNORECASE,
)

# Queries by their place in a file or among a function's examples. docs/compatibility.md has the known differences.
_SINGLED_OUT = {
    Verdict.UNORDERED: {
        "cte-recursion.sql": (13,),  # LIMIT without ORDER BY
        "mode.sql": (2, 3, 5, 6),  # several values are the most frequent
        "mode": (4,),
        "pipe-operators.sql": (261, 262),  # the first of rows that tie
        "subquery/subquery-offset.sql": (9, 13),  # OFFSET without ORDER BY
    },
    Verdict.DIGITS: {  # a small variance of large numbers, which Spark too gets this way in one partition
        "postgreSQL/aggregates_part1.sql": (34,),
        "udf/postgreSQL/udf-aggregates_part1.sql": (33,),
    },
    Verdict.SETTING: {
        "binary.sql": (5,),  # spark.sql.binaryOutputStyle, which elsewhere only says how results are shown
    },
    Verdict.KNOWN: {
        "subquery/scalar-subquery/scalar-subquery-predicate.sql": (37, 39),
    },
}


def excuse(verdict, file, number, sql, ours, theirs):
    """Return the verdict on a query, given what a comparison alone made of it."""
    needs_database = verdict == Verdict.FAILED and "spark_catalog.default." in sql  # a view here has none
    if ours.get("error") == "TABLE_OR_VIEW_NOT_FOUND" or needs_database:
        return Verdict.NO_TABLE
    if verdict != Verdict.WRONG:
        return verdict

    if ours["types"] != theirs["types"]:
        # The suite runs PostgreSQL's tests with spark.sql.legacy.interval.enabled.
        is_legacy = "postgreSQL/" in file and re.search(":interval[,>]", theirs["types"][0])
        return Verdict.SETTING if is_legacy else verdict
    if _CHANCE.search(sql):
        return Verdict.CHANCE
    if judge(ours, theirs) != Verdict.WRONG:
        return Verdict.UNORDERED
    return next((reason for reason, files in _SINGLED_OUT.items() if number in files.get(file, ())), verdict)
