"""Queries that join, group, combine and nest small tables.

Every relation here has the columns k, a key of a type that the query chooses, and v, a small integer. So any of them
can stand inside any other.
"""

import edges

KEYS = [kind for kind in edges.TYPES if not kind.startswith("map")]
JOINS = ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "LEFT SEMI JOIN", "LEFT ANTI JOIN"]
SET_OPERATORS = ["UNION ALL", "UNION", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL"]
TOTALS = ["count(*)", "count({})", "count(DISTINCT {})", "sum({})", "sum(DISTINCT {})", "min({})", "max({})"]


class Relations:
    def __init__(self, random):
        self._random, self._pick = random, lambda *choices: random.choice(choices)

        # Which of 0.0 and -0.0 stands for both is as open as the order of rows.
        kind = random.choice(KEYS)
        self._keys = [edges.literal(random, kind, nulls=0).replace("'-0.0'", "'0'") for _ in range(4)]
        self._keys.append(f"CAST(NULL AS {kind})")

    def any(self, depth):
        return f"({self._pick(*SHAPES)(self, depth - 1) if depth and self._pick(0, 1) else self._table()})"

    def _table(self):
        values = ("0", "1", "1", "2", "3", "CAST(NULL AS INT)")
        rows = [(self._pick(*self._keys), self._pick(*values)) for _ in range(self._pick(1, 4, 6, 8))]
        return f"SELECT * FROM {edges.table('t', 'kv', rows)}{self._pick('', '', '', ' WHERE v > 0', ' WHERE v > 5')}"

    def _condition(self):
        key = self._pick("a.k = b.k", "a.k = b.k", "a.k <=> b.k", "a.v = b.v", "a.k < b.k")
        return key + self._pick("", "", " AND a.v <= b.v", " AND a.v = 1", " AND b.v != 2", " OR a.v > b.v")

    def _total(self, column):
        return self._pick(*TOTALS).format(column)

    def join(self, depth):
        kind = self._pick(*JOINS)
        sources = f"{self.any(depth)} a {kind} {self.any(depth)} b"
        if "SEMI" in kind or "ANTI" in kind:
            return f"SELECT k, v FROM {sources} ON {self._condition()}"
        if self._pick(0, 0, 0, 1):
            return f"SELECT k, a.v + nvl(b.v, 10) AS v FROM {sources} USING (k)"

        where = self._pick("", "", " WHERE b.v IS NULL", " WHERE a.v > 0", " WHERE nvl(a.v, 1) = b.v")
        items = f"{self._pick('a.k', 'b.k', 'coalesce(a.k, b.k)')} AS k, {self._pick('a.v', 'b.v', 'a.v - b.v')} AS v"
        return f"SELECT {items} FROM {sources} ON {self._condition()}{where}"

    def grouping(self, depth):
        keys = self._pick("k", "k", "k, v", "ROLLUP (k)", "CUBE (k, v)", "GROUPING SETS ((k), (v), ())")
        having = self._pick("", "", f" HAVING {self._total('a.v')} > 1", " HAVING k IS NOT NULL")
        total = self._total("v") + self._pick("", "", " FILTER (WHERE v < 3)")
        return (
            f"SELECT k, total AS v FROM (SELECT k, {total} AS total FROM {self.any(depth)} a GROUP BY {keys}{having})"
        )

    def ranking(self, depth):
        order = f"ORDER BY v {self._pick('', 'DESC', 'NULLS LAST')}"
        frame = self._pick("", " RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING", " RANGE 2 PRECEDING")
        call, over = self._pick(
            (self._pick("rank()", "dense_rank()", "row_number()"), f"PARTITION BY k {order}"),
            (self._pick("sum(v)", "count(v)", "max(v)"), f"{self._pick('', 'PARTITION BY k')} {order}{frame}"),
            ("count(*)", "ORDER BY k DESC"),
        )
        ranked = f"SELECT k, {call} OVER ({over}) AS v FROM {self.any(depth)}"
        return self._pick(ranked, f"SELECT * FROM ({ranked}) WHERE v <= 2")

    def set_operation(self, depth):
        return f"{self.any(depth)} {self._pick(*SET_OPERATORS)} {self.any(depth)}"

    def subquery(self, depth):
        inner, column = f"FROM {self.any(depth)} b", self._pick("k", "v")
        correlated = f"{inner} WHERE {self._condition()}"
        source = self._pick(inner, correlated)
        test = self._pick(
            f"{self._pick('', 'NOT ')}EXISTS (SELECT 1 {correlated})",
            f"a.{column} {self._pick('', 'NOT ')}IN (SELECT b.{column} {source})",
            f"a.v {self._pick('=', '<')} (SELECT {self._total('b.v')} {source})",
        )
        return self._pick(
            f"SELECT k, v FROM {self.any(depth)} a WHERE {test}{self._pick('', '', ' OR v = 0')}",
            f"SELECT k, (SELECT {self._total('b.v')} {source}) AS v FROM {self.any(depth)} a",
            f"SELECT k, n AS v FROM {self.any(depth)} a, LATERAL (SELECT {self._total('b.v')} AS n {correlated})",
        )

    def top(self, depth):
        order = f"k {self._pick('', 'DESC', 'DESC NULLS FIRST')}, v {self._pick('', 'NULLS LAST')}"
        rows = f"LIMIT {self._pick(0, 1, 3, 3)} OFFSET {self._pick(0, 0, 2)}"
        return f"SELECT {self._pick('', 'DISTINCT')} k, v FROM {self.any(depth)} ORDER BY {order} {rows}"


SHAPES = [
    Relations.join,
    Relations.grouping,
    Relations.ranking,
    Relations.set_operation,
    Relations.subquery,
    Relations.top,
]


def query(shape, random, *_):
    return shape(Relations(random), 1)
