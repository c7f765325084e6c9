-- Subqueries as joins, and the rewrites that share work between them.
CREATE TEMPORARY VIEW p AS SELECT * FROM VALUES (1, 10), (1, 10), (2, 5), (3, NULL), (NULL, 7), (0, 0) AS p(k, n);
CREATE TEMPORARY VIEW c AS SELECT * FROM VALUES (1, 4), (1, 10), (2, NULL), (NULL, 9), (4, 0), (0, 3) AS c(k, v);

SELECT * FROM p WHERE EXISTS (SELECT 1 FROM c WHERE c.k = p.k AND c.v <> p.n);
----
int | int
1 | 10
1 | 10
0 | 0

SELECT * FROM p WHERE NOT EXISTS (SELECT 1 FROM c WHERE c.k = p.k) OR n = 5;
----
int | int
2 | 5
3 | NULL
NULL | 7

SELECT * FROM p WHERE EXISTS (SELECT k FROM c WHERE c.k = p.k GROUP BY k HAVING count(*) > 1);
----
int | int
1 | 10
1 | 10

SELECT * FROM p WHERE EXISTS (SELECT max(v) FROM c WHERE c.k = p.k);
----
int | int
1 | 10
1 | 10
2 | 5
3 | NULL
NULL | 7
0 | 0

SELECT k, n IN (SELECT v FROM c), n NOT IN (SELECT v FROM c), n NOT IN (SELECT v FROM c WHERE c.k = p.k) FROM p;
----
int | boolean | boolean | boolean
1 | true | false | false
1 | true | false | false
2 | false | false | false
3 | false | false | true
NULL | false | false | true
0 | true | false | true

SELECT * FROM p WHERE n NOT IN (SELECT v FROM c WHERE c.k < p.k);
----
int | int
1 | 10
1 | 10
2 | 5
NULL | 7
0 | 0

SELECT k, (SELECT count(*) + 1 FROM c WHERE c.k = p.k), (SELECT max(v) FROM c WHERE c.k > p.k) FROM p;
----
int | bigint | int
1 | 3 | 0
1 | 3 | 0
2 | 2 | 0
3 | 1 | 0
NULL | 1 | NULL
0 | 2 | 10

SELECT k, (SELECT count(*) FROM c WHERE c.k = p.k HAVING count(*) < 2), (SELECT p.n + 1) FROM p;
----
int | bigint | int
1 | NULL | 11
1 | NULL | 11
2 | 1 | 6
3 | 0 | NULL
NULL | 0 | 8
0 | 1 | 1

SELECT k, (SELECT sum(v) FROM (SELECT v FROM c WHERE c.k = p.k UNION ALL SELECT v FROM c WHERE c.v = p.n)) FROM p;
----
int | bigint
1 | 24
1 | 24
2 | NULL
3 | NULL
NULL | NULL
0 | 3

SELECT k, (SELECT count(*) FROM c JOIN c AS d ON c.k = d.k WHERE c.v <= p.n) FROM p;
----
int | bigint
1 | 6
1 | 6
2 | 4
3 | 0
NULL | 4
0 | 1

SELECT p.k, c.v FROM p LEFT JOIN c ON p.k = c.k AND c.v IN (SELECT n FROM p);
----
int | int
1 | 10
1 | 10
2 | NULL
3 | NULL
NULL | NULL
0 | NULL

SELECT k, sum((SELECT min(v) FROM c WHERE c.k = p.k)) FROM p GROUP BY k;
----
int | bigint
1 | 8
2 | NULL
3 | NULL
0 | 3
NULL | NULL

SELECT * FROM p, LATERAL (SELECT v, v + p.n AS total FROM c WHERE c.k = p.k);
----
int | int | int | int
1 | 10 | 4 | 14
1 | 10 | 4 | 14
1 | 10 | 10 | 20
1 | 10 | 10 | 20
2 | 5 | NULL | NULL
0 | 0 | 3 | 3

SELECT * FROM p LEFT JOIN LATERAL (SELECT v FROM c WHERE c.k <= p.k ORDER BY v DESC LIMIT 1 OFFSET 1);
----
int | int | int
1 | 10 | 4
1 | 10 | 4
2 | 5 | 4
3 | NULL | 4
NULL | 7 | NULL
0 | 0 | NULL

SELECT * FROM p, LATERAL (SELECT count(*) AS matches FROM c WHERE c.k = p.k);
----
int | int | bigint
1 | 10 | 2
1 | 10 | 2
2 | 5 | 1
3 | NULL | 0
0 | 0 | 1
NULL | 7 | 0

-- The same aggregate twice, and two that differ only in a detail.
SELECT * FROM (SELECT k, sum(v) AS s FROM c GROUP BY k) a JOIN (SELECT k, sum(v) AS s FROM c GROUP BY k) b ON a.s > b.s;
----
int | bigint | int | bigint
1 | 14 | 4 | 0
1 | 14 | 0 | 3
1 | 14 | NULL | 9
0 | 3 | 4 | 0
NULL | 9 | 4 | 0
NULL | 9 | 0 | 3

SELECT * FROM (SELECT id % 2 AS k, count(id % 3) AS s FROM range(9) GROUP BY 1) a
JOIN (SELECT id % 2 AS k, count(DISTINCT id % 3) AS s FROM range(9) GROUP BY 1) b USING (k)
JOIN (SELECT id % 2 AS k, count(id % 3) AS s FROM range(9) GROUP BY 1) d USING (k);
----
bigint | bigint | bigint | bigint
0 | 5 | 3 | 5
1 | 4 | 3 | 4

-- A shared table is filtered by what any of its readers wants.
WITH t AS (SELECT k, sum(v) AS s FROM c GROUP BY k) SELECT * FROM t a, t b WHERE a.k = 1 AND b.k IN (2, 4);
----
int | bigint | int | bigint
1 | 14 | 2 | NULL
1 | 14 | 4 | 0

WITH t AS (SELECT k, sum(v) AS s FROM c GROUP BY k) SELECT * FROM t WHERE k < 2 AND s > (SELECT avg(s) FROM t);
----
int | bigint
1 | 14

WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 5) SELECT * FROM t;
---- ordered
int
1
2
3
4
5

WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t) SELECT * FROM t LIMIT 3;
---- ordered
int
1
2
3

-- Spark raises this one in a form that the recorder cannot read.
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t) SELECT count(*) FROM t;
---- ours error RECURSION_LEVEL_LIMIT_EXCEEDED

WITH RECURSIVE edges(a, b) AS (VALUES (1, 2), (1, 3), (2, 4), (3, 4), (4, 5), (9, 1)),
reach(node, depth) AS (SELECT 1, 0 UNION ALL SELECT b, depth + 1 FROM reach JOIN edges ON node = a WHERE b IN (SELECT id FROM range(9)))
SELECT * FROM reach;
----
int | int
1 | 0
2 | 1
3 | 1
4 | 2
4 | 2
5 | 3
5 | 3

WITH RECURSIVE t(n, m) AS (SELECT 0, 0L UNION ALL SELECT n + 1, id FROM t LEFT JOIN range(2) ON id = n WHERE n < 3) SELECT * FROM t;
----
int | bigint
0 | 0
1 | 0
2 | 1
3 | NULL

-- Subqueries inside subqueries, each correlated with the next one out.
SELECT * FROM range(4) t WHERE EXISTS (SELECT 1 FROM range(4) u WHERE u.id = t.id AND (SELECT count(*) FROM range(5) v WHERE v.id < u.id) > 1);
----
bigint
2
3

SELECT k, (SELECT sum(v) FROM c WHERE c.k <= p.k AND v NOT IN (SELECT n FROM p AS q WHERE q.k > c.k)) FROM p;
----
int | bigint
1 | NULL
1 | NULL
2 | NULL
3 | NULL
NULL | NULL
0 | NULL

SELECT * FROM p, LATERAL (SELECT * FROM c, LATERAL (SELECT id FROM range(3) WHERE id < c.k) WHERE c.v < p.n);
----
int | int | int | int | bigint
1 | 10 | 1 | 4 | 0
1 | 10 | 1 | 4 | 0
2 | 5 | 1 | 4 | 0
NULL | 7 | 1 | 4 | 0
1 | 10 | 4 | 0 | 0
1 | 10 | 4 | 0 | 0
2 | 5 | 4 | 0 | 0
NULL | 7 | 4 | 0 | 0
1 | 10 | 4 | 0 | 1
1 | 10 | 4 | 0 | 1
2 | 5 | 4 | 0 | 1
NULL | 7 | 4 | 0 | 1
1 | 10 | 4 | 0 | 2
1 | 10 | 4 | 0 | 2
2 | 5 | 4 | 0 | 2
NULL | 7 | 4 | 0 | 2

-- Grouping sets are computed from the groups of all their keys.
SELECT k, n, sum(n), avg(n * 1.5), count(*), min(k), count(n) FILTER (WHERE k > 1), stddev(n) FROM p GROUP BY CUBE (k, n);
----
int | int | bigint | decimal(17,5) | bigint | int | bigint | double
1 | 10 | 20 | 15.00000 | 2 | 1 | 0 | 0.0
1 | NULL | 20 | 15.00000 | 2 | 1 | 0 | 0.0
NULL | 10 | 20 | 15.00000 | 2 | 1 | 0 | 0.0
NULL | NULL | 32 | 9.60000 | 6 | 0 | 1 | 4.159326868617084
2 | 5 | 5 | 7.50000 | 1 | 2 | 1 | NULL
2 | NULL | 5 | 7.50000 | 1 | 2 | 1 | NULL
NULL | 5 | 5 | 7.50000 | 1 | 2 | 1 | NULL
3 | NULL | NULL | NULL | 1 | 3 | 0 | NULL
3 | NULL | NULL | NULL | 1 | 3 | 0 | NULL
NULL | NULL | NULL | NULL | 1 | 3 | 0 | NULL
NULL | 7 | 7 | 10.50000 | 1 | NULL | 0 | NULL
NULL | NULL | 7 | 10.50000 | 1 | NULL | 0 | NULL
NULL | 7 | 7 | 10.50000 | 1 | NULL | 0 | NULL
0 | 0 | 0 | 0.00000 | 1 | 0 | 0 | NULL
0 | NULL | 0 | 0.00000 | 1 | 0 | 0 | NULL
NULL | 0 | 0 | 0.00000 | 1 | 0 | 0 | NULL

SELECT k, count(*), sum(n) FROM p WHERE n > 99 GROUP BY ROLLUP (k);
----
int | bigint | bigint

-- The probe side is grouped before the join: one key has two partners, and some have none.
SELECT name, f.id % 2, count(*), sum(v), avg(v * 0.5), max(v), count(v) FILTER (WHERE v > 5)
FROM (SELECT id % 4 AS id, id % 7 AS k, nullif(CAST(id % 11 AS INT), 3) AS v FROM range(200000)) f
JOIN VALUES (1, 'a'), (1, 'b'), (2, 'a'), (9, 'c'), (3, NULL) AS d(k, name) ON f.k = d.k GROUP BY 1, 2;
----
string | bigint | bigint | bigint | decimal(16,5) | int | bigint
b | 1 | 14286 | 67533 | 2.59982 | 10 | 6493
a | 1 | 28572 | 135075 | 2.60000 | 10 | 12987
a | 0 | 28572 | 135058 | 2.59987 | 10 | 12987
NULL | 1 | 14286 | 67535 | 2.60010 | 10 | 6494
b | 0 | 14286 | 67531 | 2.59995 | 10 | 6494
NULL | 0 | 14285 | 67527 | 2.59999 | 10 | 6493

SET ansi = true;

SET timezone = UTC;

-- A constant IN gives NULL in a condition that stays in its join.
SELECT * FROM (SELECT 1 a) LEFT JOIN (SELECT 2 b) ON (a IN (SELECT nullif(id, 1) FROM range(3))) IS NULL;
----
int | int
1 | 2

SELECT * FROM range(1) a FULL JOIN range(1) b ON (7 NOT IN (SELECT nullif(id, 1) FROM range(3))) IS NULL;
----
bigint | bigint
0 | 0

SELECT * FROM range(1) a JOIN range(1) b ON (7 IN (SELECT nullif(id, 1) FROM range(3))) IS NULL OR a.id > b.id;
----
bigint | bigint
0 | 0

SELECT * FROM range(1) a SEMI JOIN range(1) b ON (7 IN (SELECT nullif(id, 1) FROM range(3))) IS NULL;
----
bigint

SELECT * FROM range(1) a LEFT JOIN range(1) b ON 2 IN (SELECT nullif(id, 1) FROM range(3));
----
bigint | bigint
0 | 0

SELECT NULL IN (SELECT id FROM range(2)), NULL NOT IN (SELECT id FROM range(2)), NULL IN (SELECT id FROM range(0));
----
boolean | boolean | boolean
NULL | NULL | false

SET ansi = false;

SELECT id FROM range(2) WHERE NULL NOT IN (SELECT id FROM range(0));
----
bigint

-- What NOT IN compares with may read the outer row, without any filter that does.
SELECT id FROM range(5) o WHERE id NOT IN (SELECT o.id * i.id FROM range(2, 4) i);
----
bigint
1
2
3
4

SELECT id FROM range(4) WHERE id NOT IN (SELECT nullif(id, 2) % 2) OR id = 0;
----
bigint
0
3
