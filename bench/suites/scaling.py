"""Ten times the work: of data, columns, files, branches, terms and joins. It may cost 15 times the time and memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa

from bench import data
from bench.engines import Engine
from bench.suite import Method, Suite, Tables, Within, Work, Workload

_ALLOWED = 15

# What follows the name of a workload that is measured in each.
_UNITS: dict[Literal["s", "MB"], str] = {"s": "", "MB": "-peak"}

_ROWS = 1000  # of the wide table, and of each branch and joined table
_TESTED = 30_000  # the rows that terms are evaluated for


@dataclass(frozen=True)
class _Shape:
    """A query that grows in one direction. Its own file is its {source}, which is found and read anew each time."""

    sql: Callable[[int], str]
    total: Callable[[int], int]  # of all the numbers in its answer
    source: Callable[[int], Path] | None = None
    start: int = 1000


def _each(count: int, text: str, separator: str = ", ") -> str:
    """Joins copies of a text, in each of which # is its number and @ that of the next."""
    return separator.join(text.replace("#", str(i)).replace("@", str(i + 1)) for i in range(count))


def _below(count: int) -> int:
    return count * (count - 1) // 2


def _grid(count: int) -> int:
    """Returns the total of so many columns or branches, where the one numbered i counts up from i."""
    return count * _below(_ROWS) + _ROWS * _below(count)


def _wide(sql: Callable[[int], str], times: int = 1, extension: str = "parquet") -> _Shape:
    return _Shape(sql, lambda n: times * _grid(n), lambda n: data.wide(n, _ROWS, extension))


def _files(extension: str, *, partitioned: bool = False) -> _Shape:
    source = partial(data.many_files, rows=_ROWS, extension=extension, partitioned=partitioned)
    return _Shape(lambda _: "SELECT sum(c) FROM {source}", _grid, source)


def _branches(branch: str, total: Callable[[int], int] = _grid, operator: str = "UNION ALL") -> _Shape:
    table = f"WITH t AS (SELECT id FROM range({_ROWS}))"
    return _Shape(lambda n: f"{table} SELECT sum(v) FROM ({_each(n, branch, f' {operator} ')})", total)


def _terms(expression: Callable[[int], str], total: Callable[[int], int]) -> _Shape:
    return _Shape(lambda n: f"SELECT sum({expression(n)}) FROM range({_TESTED})", total)


def _filter(condition: Callable[[int], str], total: Callable[[int], int] = lambda n: n) -> _Shape:
    return _Shape(lambda n: f"SELECT count(*) FROM range({_TESTED}) WHERE {condition(n)}", total)


def _joins(clause: str, tail: Callable[[int], str] = lambda _: "") -> _Shape:
    def sql(count: int) -> str:
        joins = _each(count, clause.replace("{table}", f"range({_ROWS})"), " ")
        return f"SELECT sum(t0.id) FROM range({_ROWS}) t0 {joins} {tail(count)}"

    return _Shape(sql, lambda _: _below(_ROWS), start=10)


SHAPES = {
    "columns-select": _wide(lambda n: f"SELECT {_each(n, 'c# * 2 AS d#')} FROM {{source}}", times=2),
    "columns-aggregate": _wide(lambda n: f"SELECT {_each(n, 'sum(c#)')} FROM {{source}} GROUP BY c0 % 10"),
    "columns-distinct": _wide(lambda _: "SELECT DISTINCT * FROM {source}"),
    "columns-join": _wide(lambda _: "SELECT * FROM {source} a JOIN {source} b ON a.c0 = b.c0", times=2),
    "columns-sort": _wide(lambda _: "SELECT * FROM {source} ORDER BY c1 DESC"),
    "columns-window": _wide(lambda n: f"SELECT {_each(n, 'max(c#) OVER (ORDER BY c0)')} FROM {{source}}"),
    "columns-parquet": _wide(lambda _: "SELECT * FROM {source}"),
    "columns-csv": _wide(lambda _: "SELECT * FROM {source}", extension="csv"),
    "files-parquet": _files("parquet"),
    "files-partitions": _files("parquet", partitioned=True),
    "files-csv": _files("csv"),
    "branches-ranges": _branches(f"SELECT id AS v FROM range(#, # + {_ROWS})"),
    "branches-filters": _branches("SELECT id + # AS v FROM t WHERE id > -@"),
    "branches-aggregates": _branches("SELECT sum(id + #) AS v FROM t"),
    "branches-joins": _branches("SELECT a.id + # AS v FROM t a JOIN t b ON a.id = b.id"),
    "branches-distinct": _branches("SELECT # AS v", _below, operator="UNION"),
    "terms-and": _filter(lambda n: _each(n, "id <> 3 * #", " AND "), lambda n: _TESTED - n),
    "terms-or": _filter(lambda n: _each(n, "id = 3 * #", " OR ")),
    "terms-or-of-and": _filter(lambda n: _each(n, "(id > # AND id <= @)", " OR ")),
    "terms-in": _filter(lambda n: f"id IN ({_each(n, '#')})"),
    "terms-in-strings": _filter(lambda n: "concat('k', id) IN (" + _each(n, "'k#'") + ")"),
    "terms-case": _terms(lambda n: f"CASE {_each(n, 'WHEN id = # THEN #', ' ')} END", _below),
    "terms-coalesce": _terms(lambda n: f"coalesce({_each(n, 'IF(id = #, #, NULL)')})", _below),
    "terms-sum": _terms(lambda n: _each(n, "id % @ DIV @", " + ") + " + 1", lambda _: _TESTED),
    "terms-values": _Shape(
        lambda n: f"SELECT sum(a + b) FROM VALUES {_each(n, '(#, #)')} t(a, b)", lambda n: 2 * _below(n)
    ),
    "joins-chain": _joins("JOIN {table} t@ ON t@.id = t#.id"),
    "joins-star": _joins("JOIN {table} t@ ON t@.id = t0.id"),
    "joins-outer": _joins("LEFT JOIN {table} t@ ON t@.id = t#.id"),
    "joins-in-where": _joins(", {table} t@", lambda n: "WHERE " + _each(n, "t@.id = t#.id", " AND ")),
    "joins-exists": _joins(
        "", lambda n: "WHERE " + _each(n, "EXISTS (SELECT 1 FROM range(-#, 1000) t WHERE t.id = t0.id)", " AND ")
    ),
}


@dataclass(frozen=True)
class Grown(Workload):
    """A shape at one size. Its answer is the total of the query's."""

    def set_up(self, engine: Engine, tables: Tables) -> Work:
        if tables:
            return partial(engine.collect_from_file, self.sql, tables["source"])
        return partial(engine.collect, self.sql)

    def answer(self, engine: Engine, work: Work) -> pa.Table:
        return _one(sum(int(np.sum(column.to_numpy())) for column in super().answer(engine, work).columns))


def suite(scale: float) -> Suite:
    """The scale is that of TPC-H. One below 1 also makes the other starting sizes smaller."""
    workloads, targets = [], []
    for small, large in _pairs(scale):
        for unit, suffix in _UNITS.items():
            pair = [replace(workload, name=workload.name + suffix, unit=unit) for workload in (small, large)]
            workloads += pair
            targets.append(Within(pair[1].name, [pair[0].name], _ALLOWED))
    return Suite(workloads, targets, Method(runs=3))


def _pairs(scale: float) -> Iterator[list[Workload]]:
    for name, shape in SHAPES.items():
        size = max(2, round(shape.start * min(scale, 1)))
        yield [_grown(name, size), _grown(name, 10 * size)]

    # A scan, many joins, and a large aggregate.
    for name in ("q1", "q9", "q18"):
        yield [_tpch(name, scale), _tpch(name, 10 * scale)]


def _tpch(name: str, scale: float) -> Workload:
    tables, expected = partial(data.tpch, scale), partial(data.tpch_answer, scale, name)
    return Workload(f"{name}-sf{scale:g}", data.queries("tpch")[name], tables, peers=(), expected=expected)


def _grown(name: str, size: int) -> Workload:
    shape = SHAPES[name]
    tables, expected = partial(_source, name, size), partial(_one, shape.total(size))
    return Grown(f"{name}-{size}", shape.sql(size), tables, peers=(), expected=expected)


def _source(name: str, size: int) -> Tables:
    source = SHAPES[name].source
    return {"source": source(size)} if source else {}


def _one(total: int) -> pa.Table:
    return pa.table({"total": [total]})
