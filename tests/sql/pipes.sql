FROM range(9) |> WHERE id > 1 |> EXTEND id % 3 AS k |> SET id = id * 2, k = k + id |> ORDER BY k DESC |> LIMIT 2 OFFSET 1;
---- ordered
bigint | bigint
14 | 15
10 | 12

FROM range(9) |> EXTEND id % 3 AS k |> AGGREGATE sum(id) AS s, count(*) GROUP BY 2, id > 4 AS late |> WHERE s > 3 |> DROP late;
---- named
k: bigint | s: bigint | count(1): bigint
1 | 5 | 2
2 | 13 | 2
0 | 6 | 1
1 | 7 | 1

SELECT 1 AS a |> AS t |> LEFT JOIN range(3) r ON t.a < r.id |> SELECT DISTINCT t.a, r.id |> UNION ALL VALUES (7, 8);
----
int | bigint
1 | 2
7 | 8

SELECT * FROM (FROM range(0) |> AGGREGATE count(*));
----
bigint
0

VALUES (1, 'x'), (2, 'y') AS t(v, k) |> PIVOT (sum(v) FOR k IN ('x', 'y')) |> UNPIVOT (v FOR k IN (x, y));
----
string | bigint
x | 1
y | 2

FROM range(3) |> SELECT sum(id);
---- error PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION

FROM range(3) |> SET di = 1;
---- error UNRESOLVED_COLUMN

FROM range(3) |> SELECT id + 1 AS a |> WHERE id > 1;
---- error UNRESOLVED_COLUMN

VALUES (0), (1) l(a) |> JOIN VALUES (1), (2) r(a) USING (a) |> EXTEND l.a + r.a AS y, 1 AS z |> DROP y |> SET z = r.a + 3
|> SELECT l.a, r.a, z;
----
int | int | int
1 | 1 | 4

FROM range(3) |> ORDER BY id DESC ORDER BY id LIMIT 2;
---- ordered
bigint
0
1

FROM range(3) |> AS u-v;
---- error INVALID_IDENTIFIER

FROM range(3) |> WHERE id > 0 WINDOW w AS (ORDER BY id);
---- error NOT_ALLOWED_IN_PIPE_OPERATOR_WHERE

FROM range(3) |> AGGREGATE count(*) GROUP BY ALL;
---- ours error UNSUPPORTED_FEATURE

FROM range(3) |> AGGREGATE count(*) GROUP BY id GROUPING SETS (id);
---- ours error UNSUPPORTED_FEATURE
