WITH RECURSIVE r(n, f) AS (SELECT 1, 1L UNION ALL SELECT n + 1, f * (n + 1) FROM r WHERE n < 5) SELECT f FROM r;
----
bigint
1
2
6
24
120

WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT x.n + y.n FROM r x, r y WHERE x.n < 8) SELECT * FROM r;
----
int
1
2
4
8

WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT * FROM r LIMIT 3;
----
int
1
2
3

WITH RECURSIVE r(n) MAX RECURSION LEVEL 3 AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT * FROM r;
----
int
1
2
3

WITH RECURSIVE r(n) MAX RECURSION LEVEL 3 AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 4) SELECT * FROM r;
---- error RECURSION_LEVEL_LIMIT_EXCEEDED

-- Spark raises this one in a form that the recorder cannot read.
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n FROM t, range(2)) SELECT count(*) FROM t;
---- ours error RECURSION_ROW_LIMIT_EXCEEDED

-- Each round has a seed of its own.
WITH RECURSIVE r(n, v, s, p) AS (
  SELECT 1, rand(5), '', 0 UNION ALL SELECT n + 1, rand(7), randstr(3, 1), spark_partition_id() FROM r WHERE n < 4
) SELECT * FROM r;
----
int | double | string | int
1 | 0.02390696427502892 | "" | 0
2 | 0.28188121484885875 | fYx | 0
3 | 0.4836508543933039 | sWM | 0
4 | 0.7145670158242735 | nur | 0

-- What the step shares with the rest of the query is there although the step never runs.
WITH RECURSIVE c AS (SELECT a.id FROM range(2) a FULL JOIN range(3) b ON a.id=b.id),
r(n) AS (SELECT id FROM range(3) WHERE id > 5 UNION ALL SELECT n+1 FROM r JOIN c ON n=c.id)
SELECT * FROM r UNION ALL SELECT * FROM c;
----
bigint
0
1
NULL

-- A side of a join that does not read the last round is drawn anew all the same.
WITH RECURSIVE r(n, v) AS (
  SELECT 1, 0D UNION ALL SELECT n + 1, w FROM r, (SELECT rand(7) w FROM range(0, 1, 1, 1)) WHERE n < 4
) SELECT * FROM r;
----
int | double
1 | 0.0
2 | 0.28188121484885875
3 | 0.4836508543933039
4 | 0.7145670158242735

WITH RECURSIVE t(i) AS (VALUES (1) UNION ALL (SELECT i + 1 FROM t WHERE i < 9 INTERSECT SELECT i + 1 FROM t WHERE i < 4)) TABLE t;
----
int
1
2
3
4

WITH RECURSIVE t(i) AS (VALUES (1) UNION ALL (SELECT i + 1 FROM t WHERE i < 9 EXCEPT SELECT i + 1 FROM t WHERE i > 2)) TABLE t;
----
int
1
2
3
