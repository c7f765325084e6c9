"""Queries of any size. As a script, it takes one's name and a size, and prints the outcome and its own peak memory."""

import functools
import operator
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import fuseline
from fuseline import Connection, DataFrame
from fuseline import functions as F
from fuseline._plan import Node

# Each gives a query of a size, whose answer is that size.
Shape = Callable[[Connection, int], DataFrame]

# A plan of a million different terms would pass the limit of its text first.
DIFFERENT_TERMS = 100_000


def each(count: int, text: str, separator: str = ", ") -> str:
    """Joins copies of a text, in each of which # is its number and @ that of the next."""
    return separator.join(text.replace("#", str(i)).replace("@", str(i + 1)) for i in range(count))


def nest(count: int, form: str, core: str) -> str:
    """Puts a form in place of its own %, over and over."""
    before, after = form.split("%")
    return before * count + core + after * count


def sql(text: Callable[[int], str]) -> Shape:
    return lambda con, n: con.sql(text(n))


def plan(root: Callable[[int], Node]) -> Shape:
    return lambda con, n: DataFrame(con._session, root(n))


def call(name: str, *args: Node) -> Node:
    return Node("call", name=name, args=list(args))


def number(value: int) -> Node:
    return Node("literal", type="int", value=value)


def select(source: Node, items: Iterable[Node]) -> Node:
    return Node("select", input=source, items=list(items))


def counted(source: Node) -> Node:
    return select(source, [Node("sql_expr", text="count(*)")])


def cycled(count: int, make: Callable[[int], object]) -> list:
    different = [make(i) for i in range(min(count, DIFFERENT_TERMS))]
    return [different[i % DIFFERENT_TERMS] for i in range(count)]


ID, ONE_ROW = Node("name", parts=["id"]), Node("range", end="1")


def answer_if(condition: Node, n: int) -> Node:
    return select(Node("filter", input=ONE_ROW, condition=condition), [number(n)])


def wide_plan(n: int) -> Node:
    columns = select(ONE_ROW, (Node("alias", expr=call("+", ID, number(1)), name=f"c{i}") for i in range(n)))
    return select(columns, [Node("sql_expr", text="size(array(*))")])


def chained_unions(n: int) -> Node:
    link = functools.partial(Node, "set_op", kind="union", all=True)
    return counted(functools.reduce(lambda left, right: link(branches=[left, right]), [ONE_ROW] * n))


def padded_plan(n: int) -> Node:
    def padded(length: int) -> Node:
        return select(ONE_ROW, [Node("sql_expr", text=f"{n} /*{'x' * length}*/")])

    return padded(n - len(fuseline._plan.to_json(fuseline._plan.flatten(padded(0)), None)))


def joined(connective: Callable, con: Connection, n: int, term: Callable[[int], object]) -> DataFrame:
    return con.range(1).filter(functools.reduce(connective, cycled(n, term))).select(F.lit(n))


BRANCHES: dict[str, Shape] = {
    "sql": sql(lambda n: f"SELECT count(k) FROM ({each(n, 'SELECT # AS k', ' UNION ALL ')})"),
    "plan": plan(lambda n: counted(Node("set_op", kind="union", all=True, branches=[ONE_ROW] * n))),
    "plan, chained": plan(chained_unions),
    "dataframe": lambda con, n: functools.reduce(DataFrame.union, [con.range(1)] * n).agg(F.count("*")),
}

COLUMNS: dict[str, Shape] = {
    "sql": sql(lambda n: f"SELECT size(array(*)) FROM (SELECT {each(n, 'id + # AS c#')} FROM range(1))"),
    "plan": plan(wide_plan),
    "dataframe": lambda con, n: (
        con.range(1).select([(F.col("id") + i).alias(f"c{i}") for i in range(n)]).selectExpr("size(array(*))")
    ),
}

TERMS: dict[str, Shape] = {
    "sql, and": sql(lambda n: f"SELECT {n} FROM range(1) WHERE {each(n, 'id <> @', ' AND ')}"),
    "sql, or": sql(lambda n: f"SELECT {n} FROM range({n - 1}, {n + 1}) WHERE {each(n, 'id = #', ' OR ')}"),
    "sql, in": sql(lambda n: f"SELECT count(*) FROM range({2 * n}) WHERE id IN ({each(n, '#')})"),
    "plan, and": plan(lambda n: answer_if(call("and", *cycled(n, lambda i: call("<=", ID, number(i)))), n)),
    "plan, or": plan(lambda n: answer_if(call("or", *cycled(n, lambda i: call("=", ID, number(i)))), n)),
    "plan, in": plan(lambda n: answer_if(call("in", ID, *cycled(n, number)), n)),
    "dataframe, and": lambda con, n: joined(operator.and_, con, n, F.col("id").__le__),
    "dataframe, or": lambda con, n: joined(operator.or_, con, n, F.col("id").__eq__),
    "dataframe, in": lambda con, n: con.range(2 * n).filter(F.col("id").isin(list(range(n)))).agg(F.count("*")),
}

LEVELS: dict[str, Shape] = {
    "sql, chain": sql(lambda n: f"SELECT id{' + 1' * n} FROM range(1)"),
    "sql, parentheses": sql(lambda n: f"SELECT {nest(n, '(%)', str(n))}"),
    "sql, calls": sql(lambda n: f"SELECT {nest(n, 'abs(%)', f'id + {n}')} FROM range(1)"),
    "sql, case": sql(lambda n: f"SELECT {nest(n, 'CASE WHEN id > 0 THEN 0 ELSE % END', str(n))} FROM range(1)"),
    "plan": plan(lambda n: select(ONE_ROW, [functools.reduce(lambda e, _: call("+", e, number(1)), range(n), ID)])),
    "dataframe": lambda con, n: functools.reduce(
        lambda frame, _: frame.withColumn("id", F.col("id") + 1), range(n), con.range(1)
    ),
}

SUBQUERY_LEVELS: dict[str, Shape] = {
    "from": sql(lambda n: nest(n, "SELECT id + 1 AS id FROM (%)", "SELECT 0 AS id")),
    "filtered": sql(lambda n: nest(n, "SELECT id + 1 AS id FROM (%) WHERE id >= 0", "SELECT id FROM range(1)")),
    "scalar": sql(lambda n: "SELECT " + nest(n, "(SELECT %)", str(n))),
    "union": sql(lambda n: f"SELECT sum(k) FROM ({nest(n, 'SELECT 1 AS k UNION ALL (%)', 'SELECT 0')})"),
}

TYPE_LEVELS: dict[str, Shape] = {
    "cast": sql(lambda n: f"SELECT {n} FROM range(1) WHERE CAST(NULL AS {nest(n, 'array<%>', 'int')}) IS NULL"),
    "calls": sql(lambda n: f"SELECT {n} * size({nest(n, 'array(%)', 'id')}) FROM range(1)"),
}

TEXT: dict[str, Shape] = {
    "sql": sql(lambda n: f"SELECT {n} --".ljust(n, "x")),
    "plan": plan(padded_plan),
}

STRING: dict[str, Shape] = {
    "repeat": sql(lambda n: f"SELECT octet_length(repeat(string(id), {n})) FROM range(1)"),
    "space": sql(lambda n: f"SELECT octet_length(space({n}))"),
    "lpad": sql(lambda n: f"SELECT octet_length(lpad(string(id), {n})) FROM range(1)"),
}


def doubling_views(body: str, columns: int) -> Shape:
    def shape(con: Connection, n: int) -> DataFrame:
        con.sql(f"CREATE TEMP VIEW v0 AS SELECT {each(columns, 'id AS c#')} FROM range(2)")
        for i in range(n):
            con.sql(f"CREATE TEMP VIEW v{i + 1} AS {body.replace('#', str(i))}")
        return con.table(f"v{n}")

    return shape


def doubling(form: str, core: str = "id", rows: int = 1) -> Shape:
    return sql(lambda n: nest(n, f"SELECT {form} AS a FROM (%)", f"SELECT {core} AS a FROM range({rows})"))


def folded(start: str, step: str, rows: int = 1) -> Shape:
    return sql(lambda n: f"SELECT aggregate(sequence(1, {n}), {start}, (a, x) -> {step}) FROM range({rows})")


def with_udf(shape: Shape) -> Shape:
    def registered(con: Connection, n: int) -> DataFrame:
        con.udf.register("same", lambda x: x, "int")
        return shape(con, n)

    return registered


def nested_operand(form: str) -> Shape:
    return sql(lambda n: f"SELECT {nest(n, form, 'id')} FROM range(2)")


def doubled(step: Callable, start: object, n: int) -> object:
    return functools.reduce(lambda last, _: step(last, last), range(n), start)


# Each of these stands for about 2 to the power of its size.
EXPONENTIAL: dict[str, Shape] = {
    "views, union": doubling_views("SELECT * FROM v# UNION ALL SELECT * FROM v#", 1000),
    "narrow views, union": doubling_views("SELECT * FROM v# UNION ALL SELECT * FROM v#", 1),
    "views, join": doubling_views("SELECT a.* FROM v# a JOIN v# b ON a.c0 = b.c0", 1000),
    "narrow views, join": doubling_views("SELECT a.* FROM v# a JOIN v# b ON a.c0 = b.c0", 1),
    "dataframe, union": lambda con, n: doubled(DataFrame.union, con.range(1), n),
    "dataframe, column": lambda con, n: con.range(1).select(doubled(operator.add, F.col("id"), n)),
    "stars": sql(lambda n: nest(n, "SELECT *, * FROM (%)", "SELECT 1")),
    "structs": doubling("struct(a AS x, a AS y)"),
    "arrays, aliases": sql(lambda n: f"SELECT id AS a0, {each(n, 'array(a#, a#) AS a@')} FROM range(1)"),
    "arrays, concat of constants": doubling("concat(a, a)", "array(1L)"),
    "strings, constants": doubling("a || a", "'a'"),
    "cube": sql(lambda n: f"SELECT count(*) FROM range(2) GROUP BY CUBE ({each(n, 'id + #')})"),
    "nullif": nested_operand("nullif(%, 1)"),
    "many a nullif": sql(lambda n: f"SELECT {each(n, nest(17, 'nullif(%, 1)', 'id + #'))} FROM range(2)"),
    "between": nested_operand("int(% BETWEEN 1 AND 2)"),
    "simple case": nested_operand("CASE % WHEN 1 THEN 2 WHEN 2 THEN 1 END"),
}


def doubling_values(rows: int) -> dict[str, Shape]:
    return {
        "array": doubling("array(a, a)", rows=rows),
        "map": doubling("map(1, a, 2, a)", rows=rows),
        "transform": doubling("transform(array(1, 2), x -> a)", rows=rows),
        "concat": doubling("concat(a, a)", "array(id)", rows),
        "flatten": doubling("flatten(array(a, a))", "array(id)", rows),
        "array_repeat": doubling("flatten(array_repeat(a, 2))", "array(id)", rows),
        "slice": doubling("slice(concat(a, a), 1, 2000000000)", "array(id)", rows),
        "sort_array": doubling("sort_array(concat(a, a))", "array(id)", rows),
        "case": doubling("if(size(a) > 0, concat(a, a), a)", "array(id)", rows),
        "array_insert": doubling("array_insert(a, 2 * size(a), 0)", "array(id)", rows),
        "array_append": doubling("array_append(a, string(a))", "array(string(id))", rows),
        "sequence": doubling("sequence(0, 3 * size(a))", "array(id)", rows),
        "strings": doubling("a || a", "string(id)", rows),
        "hex": doubling("hex(a)", "string(id)", rows),
        "replace": doubling("replace(a, '0', '0000000000')", "string(10 * id)", rows),
        "strings in arrays": doubling("transform(a, x -> x || x)", "array(string(id), 'a')", rows),
        "fold": folded("array(id)", "a || a", rows),
        "fold of a string": folded("string(id)", "a || a", rows),
        "fold of strings": folded("array_repeat(string(id), 11)", "a || a", rows),
        "fold of decimals": folded("array_repeat(CAST(id AS decimal(38)), 11)", "a || a", rows),
        "fold of transform": folded("array(id)", "flatten(transform(array(1, 2), y -> a))", rows),
        "fold with chance": folded("string(id)", "a || a || uuid()", rows),
        "fold with a UDF": with_udf(folded("string(id)", "a || a || same(x)", rows)),
        "transform with chance": doubling("transform(a, x -> x || x || uuid())", "array(string(id))", rows),
    }


def over_a_tile(function: str, arguments: dict[str, str]) -> dict[str, Shape]:
    """Returns a query for each argument of a function, in which # is the size."""
    return {
        name: sql(lambda n, text=text: f"SELECT {function}({text.replace('#', str(n))}) FROM range(2000)")
        for name, text in arguments.items()
    }


# Each of these asks for so many bytes or elements in each of its rows.
FROM_A_COUNT = over_a_tile(
    "hash",
    {
        "repeat": "repeat(string(id), #)",
        "space": "space(int(id) + #)",
        "rpad": "rpad(string(id), #)",
        "randstr": "randstr(#, 1)",
        "sequence": "sequence(id, #)",
        "array_repeat": "array_repeat(id, #)",
        "array_insert": "array_insert(array(id), #, 0)",
    },
)


def thousands(text: Callable[[int], str]) -> Shape:
    return sql(lambda n: f"SELECT hash({text(n // 1000)}) FROM range(2000)")


LONG_NAME, WIDE_STRUCT = "n" * 1000, f"struct<{each(1000, 'f#: bigint')}>"

# Each of these makes at least so many bytes in each of its rows, from a thousandth of that.
BLOWN_UP: dict[str, Shape] = {
    "to_json": thousands(lambda k: f"to_json(array_repeat(struct(id AS {LONG_NAME}), {k}))"),
    "to_csv": thousands(
        lambda k: f"to_csv(struct(array_repeat(nullif(id, id), {k})), map('nullValue', '{LONG_NAME}'))"
    ),
    "cast": thousands(lambda k: f"string(array_repeat(id || '{LONG_NAME}', {k}))"),
    "array_join": thousands(lambda k: f"array_join(array_repeat(string(id), {k}), '{LONG_NAME}')"),
    "concat_ws": thousands(lambda k: f"concat_ws('{LONG_NAME}', array_repeat(string(id), {k}))"),
    "regexp_replace": thousands(lambda k: f"regexp_replace(space({k}) || id, ' ', '{LONG_NAME}')"),
    "from_json": thousands(
        lambda k: f"from_json('[' || repeat('{{}},', int(id) + {k}) || '{{}}]', 'array<{WIDE_STRUCT}>')"
    ),
    "listagg": sql(lambda n: f"SELECT hash(listagg(string(id), '{LONG_NAME}')) FROM range({n // 1000})"),
}

# Each of these makes a value of some size for every row of a tile, and measures it. A whole tile would take gigabytes.
LARGE_ROWS = over_a_tile(
    "min",
    {
        "string": "octet_length(repeat(chr(65 + id % 9), #))",
        "sequence": "size(sequence(id + 1, id + #))",
        "case": "size(if(id % 2 = 0, array_repeat(1L, #), array_repeat(2L, #)))",
        "cast": "size(CAST(slice(array_repeat(1, #), 1, int(id) + #) AS array<bigint>))",
        "transform": "octet_length(transform(array(id, 1), x -> space(int(x - x) + #))[1])",
        "transform to a constant": "octet_length(transform(array(id, 1), x -> space(#))[1])",
        "fold": "octet_length(aggregate(sequence(0, id % 50), '', (a, x) -> if(x = id % 50, space(#), a)))",
    },
)

SHAPES = {
    f"{family}: {name}": shape
    for family, shapes in {
        "branches": BRANCHES,
        "columns": COLUMNS,
        "terms": TERMS,
        "levels": LEVELS,
        "subquery levels": SUBQUERY_LEVELS,
        "type levels": TYPE_LEVELS,
        "text": TEXT,
        "string": STRING,
        "exponential": EXPONENTIAL,
        "doubling in a row": doubling_values(1),
        "doubling in every row": doubling_values(10_000_000),
        "blown up": BLOWN_UP,
        "large rows": LARGE_ROWS,
        "from a count": FROM_A_COUNT,
    }.items()
    for name, shape in shapes.items()
}

if __name__ == "__main__":
    try:
        print(SHAPES[sys.argv[1]](fuseline.connect(threads=2), int(sys.argv[2])).to_arrow()[0][0])
    except fuseline.Error as error:
        print(error.condition)
    print(*re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text()))
