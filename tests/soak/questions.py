"""The queries of a soak, over TPC-H's tables, with DuckDB's answers.

A query may read `items`, which is a part of lineitem, and call these detours: `root` and `backwards`, which are `sqrt`
and `reverse`, and `refuse`, which fails. Its `{serial}` never changes its answer. It makes the text new each time, so
that a cache without a bound would grow.
"""

from dataclasses import dataclass

import pyarrow as pa

from bench import data
from bench.engines import DuckDB

SCALE = 0.1

_PARTS = 3
_ITEMS = "WITH items AS (SELECT * FROM lineitem WHERE l_orderkey % 3 = {part} AND l_linenumber <> -{{serial}}) "

_UNION = " UNION ALL ".join(
    f"SELECT {n} AS branch, l_shipmode, l_quantity * {n} AS q FROM items WHERE l_suppkey % 40 = {n}" for n in range(40)
)

_QUERIES = {
    "joins": [
        """SELECT o_orderpriority, count(l_orderkey), count(*), sum(l_extendedprice)
           FROM (SELECT * FROM items WHERE l_shipmode = 'AIR') i FULL JOIN orders ON l_orderkey = o_orderkey
           GROUP BY 1""",
        """SELECT c_mktsegment, count(*) FROM customer WHERE c_custkey NOT IN (
               SELECT o_custkey FROM orders JOIN items ON l_orderkey = o_orderkey WHERE l_quantity > 49) GROUP BY 1""",
        "SELECT n_name, count(*) FROM items JOIN nation ON l_quantity < n_nationkey WHERE l_tax = 0 GROUP BY 1",
    ],
    "aggregates": [
        """SELECT l_returnflag, l_shipmode, count(DISTINCT l_partkey), max(l_comment), stddev(l_quantity)
           FROM items GROUP BY ROLLUP (l_returnflag, l_shipmode)""",
        """SELECT l_suppkey, min(l_shipdate), max(upper(l_comment)), sum(l_extendedprice * l_discount)
           FROM items WHERE regexp_like(l_comment, 'fur.*ly|#{serial}') GROUP BY 1""",
    ],
    "sorts": [
        """SELECT l_orderkey, l_linenumber, l_comment FROM items
           ORDER BY l_extendedprice DESC, l_orderkey, l_linenumber LIMIT 2000""",
    ],
    "windows": [
        """SELECT l_shipmode, sum(running), sum(before) FROM (
               SELECT l_shipmode, sum(l_quantity) OVER w AS running, lag(l_partkey) OVER w AS before FROM items
               WINDOW w AS (PARTITION BY l_suppkey ORDER BY l_orderkey, l_linenumber)) GROUP BY 1""",
        """SELECT * FROM (SELECT l_suppkey, l_orderkey, rank() OVER (PARTITION BY l_suppkey ORDER BY l_shipdate) AS r
           FROM items) WHERE r <= 2""",
    ],
    "unions": [
        f"SELECT branch, l_shipmode, sum(q) FROM ({_UNION}) GROUP BY 1, 2",
        """SELECT k % 10, count(*), sum(k) FROM (
               (SELECT l_partkey AS k FROM items UNION SELECT o_custkey FROM orders)
               EXCEPT SELECT s_suppkey FROM supplier) GROUP BY 1""",
    ],
    "detours": [
        """SELECT l_shipmode, sum(root(CAST(l_quantity AS DOUBLE))), max(backwards(l_comment))
           FROM items WHERE l_discount = 0.05 GROUP BY 1""",
        """SELECT backwards(word), count(*) FROM (
               SELECT l_shipinstruct AS word FROM items UNION ALL SELECT o_orderpriority FROM orders) GROUP BY 1""",
    ],
    "spills": [
        """SELECT count(*), sum(n), max(c) FROM (
               SELECT l_comment || l_orderkey || l_shipinstruct || n_name AS c, count(*) AS n
               FROM items JOIN nation ON n_nationkey < 2 GROUP BY 1)""",
        """SELECT sum(place * l_linenumber), max(c) FROM (
               SELECT l_linenumber, repeat(l_comment, 8) AS c,
                      row_number() OVER (ORDER BY repeat(l_comment, 8), l_orderkey, l_linenumber) AS place
               FROM items)""",
        """SELECT count(*), sum(a.l_partkey - b.l_suppkey) FROM items a JOIN items b
           ON a.l_orderkey = b.l_orderkey AND repeat(a.l_comment, 8) = repeat(b.l_comment, 8)""",
    ],
    "files": [
        "SELECT l_orderkey, l_extendedprice, l_shipdate, l_comment, l_returnflag FROM items WHERE l_suppkey <= 5",
    ],
}

# What the message must hold, and a query that fails when it has done a part of its work.
FAILURES = [
    (condition, _ITEMS.format(part=0) + sql)
    for condition, sql in {
        "DIVIDE_BY_ZERO": """SELECT l_comment, sum(1 / (o_orderkey - 500001))
                             FROM items JOIN orders ON l_orderkey = o_orderkey GROUP BY 1""",
        "CAST_INVALID_INPUT": """SELECT sum(CAST(IF(place = 100000, l_comment, '1') AS INT)) FROM (
                                     SELECT l_comment, row_number() OVER (ORDER BY l_comment) AS place FROM items)""",
        "ARITHMETIC_OVERFLOW": "SELECT l_partkey, max(l_orderkey * 20000000000000) FROM items GROUP BY 1",
        "Refused": "SELECT l_partkey, max(IF(l_orderkey > 400000, refuse(l_comment), l_comment)) FROM items GROUP BY 1",
        "UNRESOLVED_COLUMN": "SELECT missing_{serial} FROM items",
    }.items()
]

# Each would run for days, holding a table, a sort or a detour.
_COUNTING = "FROM range(0, 100000000000000, 1, 2) WHERE id <> -{serial}"
ENDLESS = [
    f"SELECT max(n) FROM (SELECT id % 3000000, count(*) AS n {_COUNTING} GROUP BY 1)",
    f"SELECT max(l_comment) FROM (SELECT id {_COUNTING}) JOIN lineitem ON id % 1000000 = l_orderkey",
    f"SELECT max(r * id) FROM (SELECT id, rank() OVER (ORDER BY hash(id)) AS r {_COUNTING})",
    f"SELECT sum(root(CAST(id AS DOUBLE))) {_COUNTING}",
]


@dataclass(frozen=True)
class Question:
    """A query and its right answer."""

    sql: str
    answer: pa.Table


def answered() -> dict[str, list[Question]]:
    """Returns the questions of each kind."""
    duckdb = DuckDB()
    for name, path in data.tpch(SCALE).items():
        duckdb.add_table(name, path, in_memory=False)

    def ask(sql: str) -> Question:
        theirs = sql.format(serial=1).replace("root(", "sqrt(").replace("backwards(", "reverse(")
        return Question(sql, duckdb.collect(theirs.replace("regexp_like(", "regexp_matches(")))

    queries = {
        kind: [_ITEMS.format(part=part) + sql for sql in texts for part in range(_PARTS)]
        for kind, texts in _QUERIES.items()
    }
    queries["TPC-H"] = list(data.queries("tpch").values())
    return {kind: [ask(sql) for sql in texts] for kind, texts in queries.items()}
